; CPUS: gfx1030
; LLVM reads an attribute's number in any base, with either letter case.
; CHECK: s_mov{{k_i32|_b32}} s{{[0-9]+}}, 0x{{(ffff)?}}8000
target triple = "amdgcn-amd-amdpal"
define amdgpu_vs float @k(ptr addrspace(6) inreg %p) "amdgpu-32bit-address-high-bits"="0XFFFF8000" {
  %v = load float, ptr addrspace(6) %p
  ret float %v
}
