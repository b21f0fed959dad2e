; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { <2 x float>, i32 } @llvm.amdgcn.image.load.1d(i32 7, i32 %i, <8 x i32> %r, i32 1, i32 0)
  store { <2 x float>, i32 } %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 3, i32 %i, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call <4 x float> @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 1, i32 0)
  store <4 x float> %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call <4 x float> @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 2, i32 0)
  store <4 x float> %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx90a
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { float, i32 } @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 1, i32 0)
  store { float, i32 } %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx940
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx700
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call half @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 0, i32 0)
  store half %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %i, <8 x i32> %r, i32 0, i32 8)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.load.2d(i32 1, i32 %i, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx90a
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.sample.l.1d(i32 1, float %x, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx90a
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx1100
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.sample.cd.1d(i32 1, float %x, float %x, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx803
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.sample.1d(i32 1, half %h, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call float @llvm.amdgcn.image.sample.d.1d(i32 1, half %h, half %h, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store float %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call i32 @llvm.amdgcn.image.atomic.swap.1d(i32 %i, i32 %i, <8 x i32> %r, i32 1, i32 0)
  store i32 %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  call void @llvm.amdgcn.image.store.1d(float %x, i32 15, i32 %i, <8 x i32> %r, i32 0, i32 0)
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  call void @llvm.amdgcn.image.store.1d(float %x, i32 1, i32 %i, <8 x i32> %r, i32 1, i32 0)
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x) {
  %v = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 3, float %x, float %x, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  ret void
}
; -----
; CPUS: gfx1200
define amdgpu_ps {<4 x float>, i32} @load_with_lwe(<8 x i32> inreg %r, i32 %s) {
  %v = call {<4 x float>, i32} @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 %s, <8 x i32> %r, i32 2, i32 0)
  ret {<4 x float>, i32} %v
}
; -----
; CPUS: gfx1030
define amdgpu_ps <4 x bfloat> @bfloat_texel(<8 x i32> inreg %d, <4 x i32> inreg %s, float %u) {
  %r = call <4 x bfloat> @llvm.amdgcn.image.sample.1d.v4bf16.f32(i32 15, float %u, <8 x i32> %d, <4 x i32> %s, i1 false, i32 0, i32 0)
  ret <4 x bfloat> %r
}
; -----
; CPUS: gfx1030
define amdgpu_ps bfloat @bfloat_format(<4 x i32> inreg %d) {
  %r = call bfloat @llvm.amdgcn.raw.buffer.load.format.bf16(<4 x i32> %d, i32 0, i32 0, i32 0)
  ret bfloat %r
}
