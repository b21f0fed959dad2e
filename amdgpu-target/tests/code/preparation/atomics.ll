; CPUS: gfx900 gfx1100
; An update that no instruction may perform becomes a loop.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}nand:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: global_atomic_cmpswap
; CHECK: s_cbranch_execnz [[LOOP]]
define i64 @nand(ptr addrspace(1) %p, i64 %x) {
  %old = atomicrmw nand ptr addrspace(1) %p, i64 %x acq_rel
  ret i64 %old
}

; PCIe has no maximum, but the GPU's own memory does.
; CHECK-LABEL: {{^}}maxima:
; CHECK: flat_atomic_cmpswap
; CHECK: flat_atomic_{{smax|max_i32}}
; CHECK: flat_atomic_cmpswap
define void @maxima(ptr %p, i32 %x, float %y) {
  %host = atomicrmw max ptr %p, i32 %x monotonic
  %device = atomicrmw max ptr %p, i32 %host syncscope("agent") monotonic
  %float = atomicrmw fmax ptr %p, float %y syncscope("agent") release
  ret void
}

; CHECK-LABEL: {{^}}allowed:
; GFX900: global_atomic_cmpswap
; GFX1100: global_atomic_add_f32
; CHECK: ds_add_f32
define void @allowed(ptr addrspace(1) %p, ptr addrspace(3) %q, float %x) "amdgpu-unsafe-fp-atomics"="true" {
  %global = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic
  %local = atomicrmw fadd ptr addrspace(3) %q, float %x monotonic
  ret void
}

; Of the others, it has only sums and swaps. Metadata can say that the memory is not across it.
; CHECK-LABEL: {{^}}for_the_host:
; CHECK: global_atomic_add
; CHECK: global_atomic_cmpswap
; CHECK: global_atomic_or
; CHECK: global_atomic_xor
define i32 @for_the_host(ptr addrspace(1) %p, i32 %x) {
  %a = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  %b = atomicrmw and ptr addrspace(1) %p, i32 %a monotonic
  %c = atomicrmw or ptr addrspace(1) %p, i32 %b monotonic, !amdgpu.no.remote.memory !{}
  %d = atomicrmw xor ptr addrspace(1) %p, i32 %c monotonic, !amdgpu.no.fine.grained.memory !{}
  ret i32 %d
}

; The hardware drops a flat atomic of 64 bits on private memory.
; CHECK-LABEL: {{^}}maybe_private:
; CHECK: src_private_base
; CHECK-DAG: flat_atomic_add_{{x2|u64}}
; CHECK-DAG: {{buffer|scratch}}_store
; CHECK: s_setpc_b64
define i64 @maybe_private(ptr %p, i64 %x) {
  %old = atomicrmw add ptr %p, i64 %x syncscope("agent") monotonic
  ret i64 %old
}

; CHECK-LABEL: {{^}}exchange_maybe_private:
; CHECK: src_private_base
; CHECK-DAG: flat_atomic_cmpswap_{{x2|b64}}
; CHECK-DAG: {{buffer|scratch}}_store
; CHECK: s_setpc_b64
define { i64, i1 } @exchange_maybe_private(ptr %p, i64 %x) {
  %outcome = cmpxchg ptr %p, i64 0, i64 %x syncscope("agent") monotonic monotonic
  ret { i64, i1 } %outcome
}

; CHECK-LABEL: {{^}}never_private:
; CHECK-NOT: src_private_base
; CHECK: flat_atomic_add_{{x2|u64}}
define i64 @never_private(ptr %p, i64 %x) {
  %old = atomicrmw add ptr %p, i64 %x syncscope("agent") monotonic, !noalias.addrspace !{i32 5, i32 6}
  ret i64 %old
}
