define i32 @caller(ptr %p, i32 %x) {
  %a = call i32 @wanted(ptr byval(i32) %p, i32 %x)
  %b = call i32 @recursive(i32 %a)
  %c = call i32 @replaceable(i32 %b)
  ret i32 %c
}

define i32 @wanted(ptr byval(i32) %own, i32 %x) alwaysinline {
entry:
  store i32 %x, ptr %own
  %test = icmp eq i32 %x, 0
  br i1 %test, label %zero, label %other
zero:
  ret i32 1
other:
  ret i32 %x
}

define i32 @recursive(i32 %x) alwaysinline {
  %r = call i32 @recursive(i32 %x)
  ret i32 %r
}

define weak i32 @replaceable(i32 %x) alwaysinline {
  ret i32 %x
}

; The call has no line, and what stands for it gets line 0.
define i32 @with_lines(i32 %x) !dbg !2 {
  %r = call i32 @calls_on(i32 %x)
  ret i32 %r
}

define internal i32 @calls_on(i32 %x) alwaysinline {
  %r = call i32 @replaceable(i32 %x)
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "with_lines", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
