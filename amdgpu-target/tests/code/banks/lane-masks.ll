; CPUS: gfx1100
; A condition is merged into that of the lanes which wait.
target triple = "amdgcn-amd-amdhsa"

; The comparison is clear in the waiting lanes already.
; CHECK-LABEL: after_if:
; CHECK: s_cbranch_execz
; CHECK-DAG: s_and_not1_b32 [[OLD:s[0-9]+]], s{{[0-9]+}}, exec_lo
; CHECK-DAG: v_cmp_eq_u32_e32 vcc_lo, 7
; CHECK-NOT: s_and_b32
; CHECK: s_or_b32 s{{[0-9]+}}, [[OLD]], vcc_lo
define i32 @after_if(i32 %a, i32 %b, ptr addrspace(1) %p) {
entry:
  %first = icmp ult i32 %b, 9
  %enters = icmp eq i32 %a, 0
  br i1 %enters, label %then, label %join
then:
  %loaded = load i32, ptr addrspace(1) %p
  %second = icmp eq i32 %loaded, 7
  br label %join
join:
  %either = phi i1 [%first, %entry], [%second, %then]
  %result = select i1 %either, i32 %a, i32 %b
  ret i32 %result
}

; There is no `phi` for the condition, and each lane must see that of its own last turn.
; CHECK-LABEL: after_loop:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: s_and_not1_b32 [[KEPT:s[0-9]+]], s{{[0-9]+}}, exec_lo
; CHECK: s_or_b32 [[MASK:s[0-9]+]], [[KEPT]],
; CHECK: s_cbranch_execnz [[LOOP]]
; CHECK: v_cndmask_b32_e64 {{.*}}, [[MASK]]
define i32 @after_loop(i32 %count, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %turn = phi i32 [0, %entry], [%next, %loop]
  %is_late = icmp ugt i32 %turn, 5
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %end
end:
  %result = select i1 %is_late, i32 %a, i32 %b
  ret i32 %result
}

; The comparison also runs in lanes that wait, so their bits must go.
; CHECK-LABEL: {{^}}whole_quad:
; CHECK: s_wqm_b
; CHECK: v_cmp_eq_u32
; CHECK: s_and_b{{32|64}} {{.*}}, exec
define float @whole_quad(i32 %a, i32 %b, i32 %c) {
entry:
  %c0 = icmp eq i32 %a, 0
  %c1 = icmp eq i32 %b, 0
  br i1 %c0, label %then, label %join
then:
  %c2 = icmp eq i32 %c, 0
  %s = select i1 %c2, i32 5, i32 7
  %z = call i32 @llvm.amdgcn.ds.swizzle(i32 %s, i32 32768)
  %w = call i32 @llvm.amdgcn.strict.wqm.i32(i32 %z)
  br label %join
join:
  %p = phi i1 [%c1, %entry], [%c2, %then]
  %u = phi i32 [0, %entry], [%w, %then]
  %r = select i1 %p, i32 %u, i32 9
  %f = bitcast i32 %r to float
  ret float %f
}
