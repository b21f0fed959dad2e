; CPUS: gfx1030 gfx1100
target triple = "amdgcn-amd-amdpal"

declare amdgpu_cs_chain void @next(<2 x i32> inreg, i32)

; CHECK-LABEL: {{^}}first:
; CHECK-DAG: v_mov_b32_e32 v8, v0
; CHECK-DAG: s_mov_b32 exec_lo, -1
; CHECK: s_setpc_b64
define amdgpu_cs void @first(<2 x i32> inreg %scalars, i32 %vector) {
  call void (ptr, i32, <2 x i32>, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr @next, i32 -1, <2 x i32> inreg %scalars, i32 %vector, i32 0)
  unreachable
}

; CHECK-LABEL: {{^}}middle:
; CHECK: v_add_nc_u32_e32 v8, 1, v8
; CHECK: s_mov_b32 exec_lo, s2
; CHECK: s_setpc_b64
define amdgpu_cs_chain_preserve void @middle(ptr inreg %next, i32 inreg %lanes, i32 %count) {
  %more = add i32 %count, 1
  %vectors = insertvalue { i32 } poison, i32 %more, 0
  call void (ptr, i32, i32, { i32 }, i32, ...) @llvm.amdgcn.cs.chain(ptr %next, i32 %lanes, i32 inreg 7, { i32 } %vectors, i32 0)
  unreachable
}

; CHECK-LABEL: {{^}}last:
; GFX1030: buffer_store_dword v8, off, s[48:51]
; CHECK: s_endpgm
define amdgpu_cs_chain void @last(i32 %value) {
  %object = alloca i32, addrspace(5)
  store volatile i32 %value, ptr addrspace(5) %object
  ret void
}
