; CPUS: gfx700 gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}move_between_spaces:
; CHECK: Loop Header
define void @move_between_spaces(ptr %to, ptr addrspace(3) %from, i64 %size) {
  call void @llvm.memmove.p0.p3.i64(ptr %to, ptr addrspace(3) %from, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: {{^}}wide_division:
; CHECK-COUNT-2: s_cbranch_execnz
define <2 x i96> @wide_division(<2 x i96> %a, <2 x i96> %b) {
  %q = sdiv <2 x i96> %a, %b
  ret <2 x i96> %q
}

; CHECK-LABEL: {{^}}narrow_atomics:
; CHECK: ds_cmp{{st|store}}_rtn_b32
; CHECK: _atomic_cmpswap
define i1 @narrow_atomics(ptr addrspace(3) %p, ptr addrspace(1) %q, half %x, i8 %y) {
  %old = atomicrmw fadd ptr addrspace(3) %p, half %x monotonic
  %pair = cmpxchg ptr addrspace(1) %q, i8 0, i8 %y monotonic monotonic
  %swapped = extractvalue { i8, i1 } %pair, 1
  ret i1 %swapped
}

; CHECK-LABEL: {{^}}private_atomic:
; CHECK-NOT: _atomic_
; CHECK: v_max_u32
; CHECK: s_setpc_b64
define i32 @private_atomic(ptr addrspace(5) %p, i32 %x) {
  %old = atomicrmw umax ptr addrspace(5) %p, i32 %x seq_cst
  ret i32 %old
}
