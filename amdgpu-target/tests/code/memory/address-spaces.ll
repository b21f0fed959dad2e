; CPUS: gfx803 gfx900 gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: local_to_flat:
; GFX803: s_load_dword s{{[0-9]+}}, s[8:9], 0xc4
; GFX900-DAG: src_shared_base
; CHECK-DAG: v_cmp_ne_u32_e32 {{.*}}, -1, v0
define ptr @local_to_flat(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %r
}

; CHECK-LABEL: flat_to_private:
; CHECK: v_cmp_ne_u64_e32 {{.*}}, 0, v[0:1]
; CHECK: v_cndmask_b32_e32 v0, -1, v0
define ptr addrspace(5) @flat_to_private(ptr %p) {
  %r = addrspacecast ptr %p to ptr addrspace(5)
  ret ptr addrspace(5) %r
}

; CHECK-LABEL: is_private:
; GFX803: s_load_dword s{{[0-9]+}}, s[8:9], 0xc0
; GFX900: src_private_base
; CHECK: v_cmp_eq_u32_e32 {{.*}}, v1
define i1 @is_private(ptr %p) {
  %r = call i1 @llvm.amdgcn.is.private(ptr %p)
  ret i1 %r
}
