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
