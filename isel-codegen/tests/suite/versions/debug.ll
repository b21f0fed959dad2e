@g = global i32 0, !dbg !DIGlobalVariableExpression(var: !9, expr: !DIExpression())

define i32 @f(i32 %x) !dbg !3 {
  %slot = alloca i32, !DIAssignID !8
    #dbg_value(!DIArgList(i32 %x, i32 1), !6, !DIExpression(DW_OP_LLVM_arg, 0), !7)
    #dbg_declare_value(i32 %x, !6, !DIExpression(), !7)
  ret i32 %x, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_HIP, file: !1, emissionKind: FullDebug, globals: !{!9})
!1 = !DIFile(filename: "caf\C3\A9, \22(.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !5, file: !1, line: 1, type: !4, flags: DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagMainSubprogram, unit: !0, keyInstructions: true)
!4 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !{!5, null})
!5 = !DIFixedPointType(name: "q", size: 32, kind: Binary, factor: -4)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !3, atomGroup: 1, atomRank: 1)
!8 = distinct !DIAssignID()
!9 = distinct !DIGlobalVariable(name: "g", type: !5)
