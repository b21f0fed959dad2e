source_filename = "caf\C3\A9.c"
target triple = "riscv32"
module asm "nop"
$"a-b" = comdat any
%pair = type { i32, ptr }
@text = private unnamed_addr constant [4 x i8] c"a\22\0A\00", section "strings", align 1
@"a name" = weak hidden global %pair { i32 -1, ptr getelementptr inbounds (i8, ptr @text, i32 1) }, comdat($"a-b")
@wide = global i128 340282366920938463463374607431768211454
@quad = global fp128 0xL00000000000000003FFF000000000000
@other = alias i32, ptr @wide
declare i32 @printf(ptr noundef, ...)

define fastcc signext i8 @f(ptr align 4 byval(%pair) %p, <2 x float> %v) #0 !note !0 {
0:
  %1 = load atomic i32, ptr %p syncscope("agent") acquire, align 4, !range !1
  %sum = fadd nnan nsz <2 x float> %v, <float 0x3FF0000000000000, float poison>
  %2 = tail call i32 (ptr, ...) @printf(ptr @text, i32 %1) [ "tag"(i32 1) ]
  %3 = cmpxchg weak volatile ptr %p, i32 0, i32 %2 seq_cst monotonic, align 4
  call void asm sideeffect "nop \22$0\22", "r"(i32 %1)
  switch i32 %1, label %end [
    i32 1, label %one
  ]
one:
  br label %end
end:
  %r = phi i8 [ undef, %0 ], [ 1, %one ]
  ret i8 %r
}

attributes #0 = { "key"="value" nounwind }
!llvm.ident = !{!0}
!0 = distinct !{!0, !"text", null}
!1 = !{i32 0, i32 5}
