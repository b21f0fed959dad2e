; CPUS: gfx900 gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}if_else:
; CHECK: s_xor_b
; CHECK: s_{{andn2|and_not1}}_saveexec
; CHECK: s_or_b{{32|64}} exec
define i32 @if_else(i32 %x, ptr addrspace(1) %p) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %else
then:
  %a = load volatile i32, ptr addrspace(1) %p
  ret i32 %a
else:
  store volatile i32 %x, ptr addrspace(1) %p
  ret i32 7
}

; CHECK-LABEL: {{^}}uniform_switch:
; CHECK-NOT: exec
; CHECK: s_cbranch_scc
; CHECK-NOT: saveexec
; CHECK: .Lfunc_end
define amdgpu_kernel void @uniform_switch(i32 %x, ptr addrspace(1) %p) {
  switch i32 %x, label %end [ i32 1, label %one
                              i32 9, label %nine ]
one:
  store volatile i32 1, ptr addrspace(1) %p
  br label %nine
nine:
  store volatile i32 9, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: {{^}}irreducible:
; CHECK-DAG: Loop Header
; CHECK-DAG: s_{{andn2|and_not1}}_b{{32|64}} exec
define i32 @irreducible(i1 %c, i32 %n, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %i = phi i32 [ 0, %entry ], [ %next, %b ]
  store volatile i32 %i, ptr addrspace(1) %p
  br label %b
b:
  %j = phi i32 [ 5, %entry ], [ %i, %a ]
  %next = add i32 %j, 2
  %more = icmp ult i32 %j, %n
  br i1 %more, label %a, label %end
end:
  ret i32 %j
}

; Lanes that wait must not be left behind by a jump to the callee.
; CHECK-LABEL: {{^}}no_tail_call_for_some_lanes:
; CHECK: s_swappc_b64
; CHECK: s_or_b{{32|64}} exec
declare void @callee()
define void @no_tail_call_for_some_lanes(i1 %c) {
  br i1 %c, label %call, label %end
call:
  tail call void @callee()
  ret void
end:
  ret void
}

; Only a `phi` that nothing reads takes this condition, which turns out to be a scalar comparison.
; CHECK-LABEL: {{^}}unread_condition:
; CHECK: s_endpgm
define amdgpu_kernel void @unread_condition(ptr addrspace(1) %p, i1 %again) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %word = load volatile i32, ptr addrspace(1) %p
  %bit = trunc i32 %word to i1
  %first = icmp eq i32 %id, 0
  %never = and i1 %first, false
  %condition = xor i1 %bit, %never
  br label %loop
loop:
  %unread = phi i1 [ %condition, %entry ], [ false, %loop ]
  br i1 %again, label %loop, label %end
end:
  ret void
}

; Each lane has the first lane's number of its own last turn.
; CHECK-LABEL: {{^}}uniform_within_a_turn:
; CHECK: v_readfirstlane_b32
; CHECK: s_or_b{{32|64}} exec
; CHECK: {{s_and_saveexec|v_cmpx}}
; CHECK: global_store
define void @uniform_within_a_turn(i32 %id, ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %id)
  %done = icmp eq i32 %first, %id
  br i1 %done, label %after, label %loop
after:
  %low = icmp ult i32 %first, 5
  br i1 %low, label %store, label %end
store:
  store i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; A wave in which no lane enters the loop must get past it.
; CHECK-LABEL: {{^}}endless_for_some_lanes:
; CHECK: s_cbranch_execnz
; CHECK: s_setpc_b64
define void @endless_for_some_lanes(i1 %c) {
  br i1 %c, label %spin, label %end
spin:
  br label %spin
end:
  ret void
}

; The lanes for which the `phi` is poison must not decide for the others.
; CHECK-LABEL: {{^}}frozen_in_some_lanes:
; CHECK: {{s_and_saveexec|v_cmpx}}
; CHECK: {{s_and_saveexec|v_cmpx}}
; CHECK: .Lfunc_end
define void @frozen_in_some_lanes(i1 %c, i32 inreg %u, i32 inreg %w, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %join, label %other
other:
  %uniform = icmp eq i32 %w, 0
  br i1 %uniform, label %more, label %join
more:
  store volatile i32 2, ptr addrspace(1) %p
  br label %join
join:
  %partly = phi i32 [ %u, %entry ], [ %u, %more ], [ poison, %other ]
  %frozen = freeze i32 %partly
  %zero = icmp eq i32 %frozen, 0
  br i1 %zero, label %store, label %end
store:
  store volatile i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: {{^}}atomic_in_uniform_cycle:
; CHECK: global_atomic_cmpswap
define amdgpu_kernel void @atomic_in_uniform_cycle(i1 %c, i1 %again, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %old = atomicrmw add ptr addrspace(1) %p, i8 1 monotonic
  br label %b
b:
  br i1 %again, label %a, label %end
end:
  ret void
}
