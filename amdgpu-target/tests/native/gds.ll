; CPUS: gfx1100

; CHECK-LABEL: {{^}}global_data_share:
; CHECK: ds_add_rtn_u32 {{.*}} gds
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK: buffer_gl1_inv
; CHECK: ds_append {{.*}} gds
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK: ds_ordered_count [[RESULT:v[0-9]+]],
; CHECK-NOT: [[RESULT]]
; CHECK-SAME: gds
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK: ds_gws_barrier v{{[0-9]+}} offset:3 gds
; CHECK-NEXT: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_endpgm
define amdgpu_kernel void @global_data_share(ptr addrspace(2) %p) {
  %a = atomicrmw add ptr addrspace(2) %p, i32 5 acquire
  %b = call i32 @llvm.amdgcn.ds.append.p2(ptr addrspace(2) %p, i1 false)
  %sum = add i32 %a, %b
  %c = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %p, i32 %sum, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  call void @llvm.amdgcn.ds.gws.barrier(i32 %c, i32 3)
  ret void
}
