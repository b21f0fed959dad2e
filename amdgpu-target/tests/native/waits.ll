; CPUS: gfx1100 gfx1201

; Each value is waited for on its own, in the order of the loads.
; CHECK-LABEL: in_order:
; GFX1100: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; GFX1201: s_wait_loadcnt_dscnt 0x0
; CHECK: s_clause 0x1
; CHECK-COUNT-2: global_load_b32
; GFX1100-NEXT: s_waitcnt vmcnt(1)
; GFX1201-NEXT: s_wait_loadcnt 0x1
; CHECK-NEXT: ds_store_b32
; GFX1100-NEXT: s_waitcnt vmcnt(0)
; GFX1201-NEXT: s_wait_loadcnt 0x0
; CHECK-NEXT: ds_store_b32
define void @in_order(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %out) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  store volatile i32 %a, ptr addrspace(3) %out
  store volatile i32 %b, ptr addrspace(3) %out
  ret void
}

; A flat load counts as one of the LDS too.
; CHECK-LABEL: flat:
; CHECK: flat_load_b32
; GFX1100-NEXT: s_waitcnt vmcnt(0) lgkmcnt(0)
; GFX1201-NEXT: s_wait_loadcnt_dscnt 0x0
; CHECK-NEXT: v_add_nc_u32
define i32 @flat(ptr %p) {
  %a = load i32, ptr %p
  %b = add i32 %a, 1
  ret i32 %b
}

; CHECK-LABEL: workgroup_barrier:
; CHECK: ds_store_b32
; GFX1100: s_waitcnt lgkmcnt(0)
; GFX1100: s_barrier
; GFX1100: buffer_gl0_inv
; GFX1201: s_wait_dscnt 0x0
; GFX1201: s_barrier_signal -1
; GFX1201: s_barrier_wait -1
; GFX1201: global_inv scope:SCOPE_SE
define amdgpu_kernel void @workgroup_barrier(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; On gfx11 the second load follows the first into its register. On gfx12 it must wait.
; CHECK-LABEL: halves:
; CHECK: global_load_u16 [[PAIR:v[0-9]+]]
; GFX1100-NOT: s_waitcnt
; GFX1201: s_wait_loadcnt 0x0
; CHECK: global_load_d16_hi_b16 [[PAIR]]
; CHECK: s_setpc_b64
define void @halves(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %out) {
  %a = load half, ptr addrspace(1) %p
  %b = load half, ptr addrspace(1) %q
  %x = insertelement <4 x half> zeroinitializer, half %a, i32 0
  %y = insertelement <4 x half> %x, half %b, i32 1
  store <4 x half> %y, ptr addrspace(1) %out
  ret void
}

; An update that changes nothing is a load, unless it releases or is volatile.
; CHECK-LABEL: idempotent:
; CHECK: global_load_b32 {{.*}} {{glc|scope:SCOPE_DEV}}
; CHECK: global_load_b64 {{.*}} {{glc|scope:SCOPE_DEV}}
; CHECK: {{buffer_gl1_inv|global_inv}}
; CHECK: global_atomic_or_b32
; CHECK: global_atomic_add_u32
define void @idempotent(ptr addrspace(1) %p) {
  %a = atomicrmw or ptr addrspace(1) %p, i32 0 syncscope("agent") monotonic
  %b = atomicrmw and ptr addrspace(1) %p, i64 -1 syncscope("agent") acquire
  %c = atomicrmw or ptr addrspace(1) %p, i32 0 syncscope("agent") release
  %d = atomicrmw volatile add ptr addrspace(1) %p, i32 0 syncscope("agent") monotonic
  ret void
}
