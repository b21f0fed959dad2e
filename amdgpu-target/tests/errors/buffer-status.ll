; CPUS: gfx90a gfx940
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { float, i32 } @llvm.amdgcn.raw.buffer.load(<4 x i32> %s, i32 %i, i32 0, i32 0)
  store { float, i32 } %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { float, i32 } @llvm.amdgcn.raw.buffer.load.format(<4 x i32> %s, i32 %i, i32 0, i32 0)
  store { float, i32 } %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { float, i32 } @llvm.amdgcn.raw.tbuffer.load(<4 x i32> %s, i32 %i, i32 0, i32 0, i32 0)
  store { float, i32 } %v, ptr addrspace(3) null
  ret void
}
; -----
; CPUS: gfx900
define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %i, float %x, half %h) {
  %v = call { half, i32 } @llvm.amdgcn.struct.buffer.load.format(<4 x i32> %s, i32 %i, i32 0, i32 0, i32 0)
  store { half, i32 } %v, ptr addrspace(3) null
  ret void
}
