; CPUS: gfx1150 gfx1201
; Each factor is half of a register pair. When llc folds the literal, it must still see 32-bit registers.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %p, float %q) {
  %x = call float @llvm.fma.f32(float 768.0, float %p, float 768.0)
  %y = call float @llvm.fma.f32(float 768.0, float %q, float 768.0)
  store volatile float %x, ptr addrspace(1) %out
  store volatile float %y, ptr addrspace(1) %out
  ret void
}
; CHECK-COUNT-2: s_fma{{mk|ak|c}}_f32
