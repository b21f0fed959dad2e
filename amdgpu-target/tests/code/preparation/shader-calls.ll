; CPUS: gfx1030
target triple = "amdgcn--"

@shared = internal addrspace(3) global [8 x i32] poison

define internal amdgpu_gfx void @callee() {
  store volatile i32 1, ptr addrspace(3) @shared
  ret void
}

; CHECK-LABEL: {{^}}shader:
; CHECK: LDSByteSize: 32
define amdgpu_cs void @shader() {
  call amdgpu_gfx void @callee()
  ret void
}
