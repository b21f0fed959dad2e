; CPUS: gfx803
; A shader has no way to the aperture here, and so no flat address of private memory.
target triple = "amdgcn-unknown-amdpal"

; CHECK-LABEL: {{^}}sum:
; CHECK-NOT: s_cbranch
; CHECK: flat_atomic_add_x2
define amdgpu_gfx void @sum(ptr %p, i64 %x) {
  %old = atomicrmw add ptr %p, i64 %x monotonic
  ret void
}
