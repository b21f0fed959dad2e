; CPUS: gfx900
declare void @g(i1)
define void @f(i1 %c) {
  br i1 %c, label %then, label %end
then:
  musttail call void @g(i1 %c)
  ret void
end:
  ret void
}
; -----
; CPUS: gfx1100
declare amdgpu_cs_chain void @g(i32 inreg, i32)
define amdgpu_cs void @f(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %end
then:
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @g, i32 -1, i32 inreg 0, i32 %x, i32 0)
  unreachable
end:
  ret void
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = call i32 @llvm.amdgcn.made.up(i32 %a)
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %y = call float @llvm.amdgcn.raw.buffer.atomic.fadd.f32(float %x, <4 x i32> zeroinitializer, i32 %a, i32 0, i32 0)
  ret i32 %a
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> zeroinitializer, i32 0, i32 0, i32 %a)
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  %b = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> zeroinitializer, i32 0)
  ret i32 %b
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, float %x) {
  call void @llvm.amdgcn.raw.buffer.store.format.i24(i24 0, <4 x i32> zeroinitializer, i32 %a, i32 0, i32 0)
  ret i32 %a
}
; -----
; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"
define amdgpu_ps void @f() {
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  call void @llvm.amdgcn.raw.tbuffer.store.f32(float %x, <4 x i32> %s, i32 0, i32 0, i32 300, i32 0)
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  call amdgpu_ps void @f()
  ret void
}
; -----
; CPUS: gfx900
define i32 @f(i32 %a, i16 %b) {
  %c = call i32 @llvm.amdgcn.mbcnt.lo(i32 %a, i16 %b)
  ret i32 %c
}
; -----
; CPUS: gfx900
define float @f(float %a, half %b) {
  %c = call float @llvm.amdgcn.fmed3.f32(float %a, float %a, half %b)
  ret float %c
}
; -----
; CPUS: gfx900
define i32 @f(ptr addrspace(1) inreg %d) {
  %b = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(1) %d, i32 0, i32 0, i32 0)
  ret i32 %b
}
; -----
; CPUS: gfx900
define float @f(float %a, float %b) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
; -----
; CPUS: gfx900
define void @f(<4097 x i64> %a) {
  ret void
}
; -----
; CPUS: gfx900
define i32 @f(<4 x float> %a) {
  %r = call i32 @llvm.vector.reduce.add(<4 x float> %a)
  ret i32 %r
}
; -----
; CPUS: gfx1100
define i128 @f(ptr %p) {
  %v = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %v
}
