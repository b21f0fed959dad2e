; CPUS: gfx942

declare void @elsewhere()

; CHECK-LABEL: {{^}}waives:
; CHECK-NOT: v_accvgpr
; CHECK: s_setpc_b64
define void @waives(ptr addrspace(1) %p) "amdgpu-no-agpr" {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <32 x i32> %b, ptr addrspace(1) %p
  ret void
}

; A function with the default attributes may use 64 registers of each bank.
; CHECK-LABEL: .amdhsa_kernel many_waves
; CHECK-DAG: .amdhsa_accum_offset 64
; CHECK-DAG: .amdhsa_next_free_vgpr 128
define amdgpu_kernel void @many_waves() "amdgpu-waves-per-eu"="8,8" {
  call void @elsewhere()
  ret void
}

; CHECK-LABEL: .amdhsa_kernel no_accumulators
; CHECK-DAG: .amdhsa_accum_offset 128
; CHECK-DAG: .amdhsa_next_free_vgpr 128
define amdgpu_kernel void @no_accumulators() "amdgpu-no-agpr" {
  call void @elsewhere()
  ret void
}
