; CPUS: gfx900 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: one_wave:
; CHECK-NOT: s_barrier
define amdgpu_kernel void @one_wave() "amdgpu-flat-work-group-size"="1,32" {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; CHECK-LABEL: two_waves_of_32:
; GFX900-NOT: s_barrier
; GFX1100: s_barrier
; GFX1200: s_barrier_signal
define amdgpu_kernel void @two_waves_of_32() "amdgpu-flat-work-group-size"="1,64" {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; CHECK-LABEL: ballot_of_comparison:
; CHECK: v_cmp_gt_u32
; CHECK-NOT: s_and
define i64 @ballot_of_comparison(i32 %a) {
  %c = icmp ult i32 %a, 12
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  ret i64 %r
}

; CHECK-LABEL: branch_on_ballot:
; CHECK-NOT: s_cmp
; CHECK: s_cbranch_vcc
define void @branch_on_ballot(i32 %a, ptr addrspace(1) %p) {
  %c = icmp ult i32 %a, 12
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %any = icmp ne i64 %b, 0
  br i1 %any, label %yes, label %no
yes:
  store i32 1, ptr addrspace(1) %p
  br label %no
no:
  ret void
}

; CHECK-LABEL: lane_as_index:
; CHECK: global_store_{{dword|b32}} v{{[0-9]+}}, v{{[0-9]+}}, s[
define amdgpu_kernel void @lane_as_index(ptr addrspace(1) %p) {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %lane
  store i32 1, ptr addrspace(1) %at
  ret void
}

; Proofs are about one lane, so nothing else checks which way these branches go.
; CHECK-LABEL: store_if_any_lane:
; CHECK: v_cmp_gt_u32_e32 vcc{{(_lo)?}}, 12, v0
; CHECK: s_cbranch_vccz [[DONE:.LBB[0-9_]+]]
; CHECK: global_store
; CHECK: [[DONE]]:
define void @store_if_any_lane(i32 %a, ptr addrspace(1) %p) {
  %c = icmp ult i32 %a, 12
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %test = icmp ne i64 %b, 0
  br i1 %test, label %store, label %done
store:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: store_if_no_lane:
; CHECK: v_cmp_gt_u32_e32 vcc{{(_lo)?}}, 12, v0
; CHECK: s_cbranch_vccnz [[DONE:.LBB[0-9_]+]]
; CHECK: global_store
; CHECK: [[DONE]]:
define void @store_if_no_lane(i32 %a, ptr addrspace(1) %p) {
  %c = icmp ult i32 %a, 12
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %test = icmp eq i64 %b, 0
  br i1 %test, label %store, label %done
store:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: store_if_not_any_lane:
; CHECK: v_cmp_gt_u32_e32 vcc{{(_lo)?}}, 12, v0
; CHECK: s_cbranch_vccnz [[DONE:.LBB[0-9_]+]]
; CHECK: global_store
; CHECK: [[DONE]]:
define void @store_if_not_any_lane(i32 %a, ptr addrspace(1) %p) {
  %c = icmp ult i32 %a, 12
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %test = icmp ne i64 %b, 0
  br i1 %test, label %done, label %store
store:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: store_if_not_no_lane:
; CHECK: v_cmp_gt_u32_e32 vcc{{(_lo)?}}, 12, v0
; CHECK: s_cbranch_vccz [[DONE:.LBB[0-9_]+]]
; CHECK: global_store
; CHECK: [[DONE]]:
define void @store_if_not_no_lane(i32 %a, ptr addrspace(1) %p) {
  %c = icmp ult i32 %a, 12
  %b = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %test = icmp eq i64 %b, 0
  br i1 %test, label %done, label %store
store:
  store i32 1, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
