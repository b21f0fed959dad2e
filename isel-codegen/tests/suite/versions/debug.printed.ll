@g = global i32 0

define i32 @f(i32 %x) !dbg !1 {
0:
  %slot = alloca i32
  ret i32 %x, !dbg !3
}

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!5}
!0 = !{}
!1 = distinct !DISubprogram(name: "f", file: !6, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !4)
!2 = !{}
!3 = !DILocation(line: 2, column: 3, scope: !1)
!4 = distinct !DICompileUnit(language: DW_LANG_C, file: !6, emissionKind: LineTablesOnly)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !DIFile(filename: "caf\C3\A9, \22(.c", directory: "/src")
!7 = !DISubroutineType(types: null)
!8 = !{}
!9 = !{}
!10 = !{}
