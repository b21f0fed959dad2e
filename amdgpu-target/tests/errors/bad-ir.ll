; CPUS: gfx900
define i32 @f(i32 %a) {
  %b = add i32 %a,
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = addd i32 %a, 1
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = add i32 %a, %x
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = fadd i32 %a, %a
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = zext i32 %a to i16
  ret i32 %a
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  ret float %x
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %a = add i32 1, 1
  ret i32 %a
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = add i32 %c, 1
  %c = add i32 %a, 1
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
entry:
  br i1 true, label %then, label %end
then:
  %b = add i32 %a, 1
  br label %end
end:
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
entry:
  br label %end
end:
  %b = phi i32 [ 0, %entry ], [ 1, %end ]
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %y = fadd float %x, 0.1
  ret i32 %a
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = load i32, ptr @missing
  ret i32 %b
}
; -----
; CPUS: gfx900
%t = type { i32, %t }
; -----
; CPUS: gfx900
target triple = "x86_64-linux-gnu"
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = add i32 %a, 1
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  %v = shufflevector <4 x i32> %s, <4 x i32> %s, <2 x i32> <i32 0, i32 8>
  ret void
}
; -----
; CPUS: gfx900
define void @unreadable_number() "amdgpu-32bit-address-high-bits"="0x1g" {
  ret void
}
; -----
; CPUS: gfx900
define void @object_in_lds(i32 %i) {
  %array = alloca [4 x i32], addrspace(3)
  %p = getelementptr i32, ptr addrspace(3) %array, i32 %i
  store volatile i32 0, ptr addrspace(3) %p
  ret void
}
; -----
; CPUS: gfx900
target triple = "amdgcn-amdhsa"
; -----
; CPUS: gfx900
define float @f(i1 inreg %c) {
start:
  br i1 %c, label %end, label %end
end:
  %x = phi float [ 1.0, %start ], [ 2.0, %start ]
  ret float %x
}
; -----
; CPUS: gfx900
define void @f(i32 %c) {
  switch i32 %c, label %end [ i32 1, label %end  i32 1, label %end ]
end:
  ret void
}
; -----
; CPUS: gfx900
define i32 @f(ptr %p) {
  %x = load atomic i32, ptr %p release, align 4
  ret i32 %x
}
; -----
; CPUS: gfx900
%unknown = type opaque
define ptr @f(ptr %p) {
  %next = getelementptr %unknown, ptr %p, i32 1
  ret ptr %next
}
; -----
; CPUS: gfx900
@a = alias i32, ptr @b
@b = alias i32, ptr @a
; -----
; CPUS: gfx900
@a = external global void
; -----
; CPUS: gfx900
declare void @f(i32 byval(i32))
