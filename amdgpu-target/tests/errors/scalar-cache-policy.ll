; CPUS: gfx600 gfx700
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 1)
  ret float %v
}
; -----
; CPUS: gfx803 gfx1030 gfx1100
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 2)
  ret float %v
}
; -----
; CPUS: gfx900
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 4)
  ret float %v
}
; -----
; CPUS: gfx90a
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 16)
  ret float %v
}
; -----
; CPUS: gfx1030
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 8)
  ret float %v
}
; -----
; CPUS: gfx1030
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 8)
  ret float %v
}
; -----
; CPUS: gfx1200
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 64)
  ret float %v
}
; -----
; CPUS: gfx1200
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 32)
  ret float %v
}
; -----
; CPUS: gfx1030
define amdgpu_ps float @f(<4 x i32> inreg %d, i32 inreg %o) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 -2147483648)
  ret float %v
}
