; CPUS: gfx900 gfx1030
; CC_SI_Gfx has no rule for byval: llc passes the pointer in v0, and the next argument in v1.
; CHECK: buffer_load_dword v{{[0-9]+}}, v0, s[0:3], 0 offen
target triple = "amdgcn-amd-amdpal"

define amdgpu_gfx i32 @f(ptr addrspace(5) byval(i32) %p, i32 %y) {
  %x = load i32, ptr addrspace(5) %p
  %r = add i32 %x, %y
  ret i32 %r
}

; The callee may write its argument, so it gets the address of a copy.
; CHECK-LABEL: {{^}}caller:
; CHECK: buffer_load_dword [[WORD:v[0-9]+]], v0, s[0:3], 0 offen
; CHECK: buffer_store_dword [[WORD]], off, s[0:3], s33
; CHECK: s_swappc_b64
define amdgpu_gfx i32 @caller(ptr addrspace(5) %p) {
  %r = tail call amdgpu_gfx i32 @f(ptr addrspace(5) byval(i32) %p, i32 1)
  ret i32 %r
}
