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
  store i32 0, ptr addrspace(3) %p
  ret void
}
; -----
; CPUS: gfx900
target triple = "amdgcn-amdhsa"
