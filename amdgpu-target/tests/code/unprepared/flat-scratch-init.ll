; CPUS: gfx900 gfx90a
; PREPARED: no
; A kernel that reaches its stack through a flat pointer must set up FLAT_SCRATCH.
; CHECK: .amdhsa_user_sgpr_flat_scratch_init 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(i32 %x) {
  %a = alloca i32, addrspace(5)
  %p = addrspacecast ptr addrspace(5) %a to ptr
  store volatile i32 %x, ptr %p
  ret void
}
