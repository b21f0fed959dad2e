; CPUS: gfx1100 gfx1201

declare hidden i32 @other(i32)

; CHECK-LABEL: {{^}}keeps:
; CHECK: s_or_saveexec_b32 vcc_lo, -1
; CHECK: scratch_store_b32 off, v41, s32
; CHECK: s_mov_b32 exec_lo, vcc_lo
; CHECK: scratch_store_b32 off, v40, s32
; CHECK: v_writelane_b32 v41, s33, 0
; CHECK: s_mov_b32 s33, s32
; CHECK: s_add_{{.*}}i32 s32, s32, 16
; CHECK: s_swappc_b64 s[30:31]
; CHECK: s_mov_b32 s32, s33
; CHECK: v_readlane_b32 s33, v41, 0
; CHECK: scratch_load_b32 v40, off, s32
; CHECK: scratch_load_b32 v41, off, s32
; CHECK: s_setpc_b64 s[30:31]
define i32 @keeps(i32 %x, i32 inreg %uniform) {
  %r = call i32 @other(i32 %x)
  %sum = add i32 %r, %x
  %all = xor i32 %sum, %uniform
  ret i32 %all
}

; CHECK-LABEL: {{^}}leaf:
; CHECK-NOT: s33
; CHECK: s32
define i32 @leaf(i32 %at) {
  %buffer = alloca [200 x i32], addrspace(5)
  %place = getelementptr i32, ptr addrspace(5) %buffer, i32 %at
  %r = load volatile i32, ptr addrspace(5) %place
  ret i32 %r
}

; CHECK-LABEL: {{^}}few_vgprs:
; CHECK: scratch_store_b128
; CHECK: scratch_load_b128
define amdgpu_kernel void @few_vgprs(ptr addrspace(1) %p) "amdgpu-num-vgpr"="16" {
  %a = load volatile <8 x i32>, ptr addrspace(1) %p
  %b = load volatile <8 x i32>, ptr addrspace(1) %p
  %c = load volatile <8 x i32>, ptr addrspace(1) %p
  store volatile <8 x i32> %a, ptr addrspace(1) %p
  store volatile <8 x i32> %b, ptr addrspace(1) %p
  store volatile <8 x i32> %c, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}few_sgprs:
; CHECK: v_writelane_b32
; CHECK: v_readlane_b32
define amdgpu_kernel void @few_sgprs(ptr addrspace(4) %p) "amdgpu-num-sgpr"="26" {
entry:
  %a = load volatile <16 x i32>, ptr addrspace(4) %p
  %b = load volatile <16 x i32>, ptr addrspace(4) %p
  store volatile <16 x i32> %a, ptr addrspace(3) null
  store volatile <16 x i32> %b, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: .amdhsa_kernel few_vgprs
; CHECK: .amdhsa_next_free_vgpr 1{{[0-6]$}}
; CHECK-LABEL: .amdhsa_kernel few_sgprs
; CHECK: .amdhsa_next_free_sgpr {{(1.|2[0-4])$}}
