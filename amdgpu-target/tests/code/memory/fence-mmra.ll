; CPUS: gfx900 gfx1100 gfx1200
; A fence orders only the address spaces that its annotation names.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}local:
; CHECK: ds_{{write|store}}_b32
; CHECK-NEXT: s_wait{{cnt lgkmcnt\(0\)|_dscnt 0x0}}
; CHECK-NOT: {{global_wb|_inv|_wbinv}}
; CHECK: s_endpgm
define amdgpu_kernel void @local(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("agent") acq_rel, !mmra !0
  ret void
}

; CHECK-LABEL: {{^}}global:
; CHECK: ds_{{write|store}}_b32
; CHECK-NOT: {{lgkmcnt|dscnt}}
; CHECK: {{_inv|_wbinv}}
define amdgpu_kernel void @global(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("agent") acquire, !mmra !1
  ret void
}

; CHECK-LABEL: {{^}}both:
; CHECK: ds_{{write|store}}_b32
; CHECK: {{lgkmcnt|dscnt}}
; CHECK: {{_inv|_wbinv}}
define amdgpu_kernel void @both(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("agent") acquire, !mmra !{!0, !1}
  ret void
}

!0 = !{!"amdgpu-as", !"local"}
!1 = !{!"amdgpu-as", !"global"}
