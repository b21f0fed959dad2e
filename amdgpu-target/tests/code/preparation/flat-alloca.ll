; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

; CHECK: src_private_base
; CHECK: flat_store_dword
; CHECK: .amdhsa_user_sgpr_flat_scratch_init 1
define amdgpu_kernel void @k(i32 %i) {
  %array = alloca [4 x i32]
  %p = getelementptr i32, ptr %array, i32 %i
  store volatile i32 1, ptr %p
  ret void
}
