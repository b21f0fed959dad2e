; CPUS: gfx900
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}bytes:
; CHECK-COUNT-4: buffer_load_ubyte
define float @bytes(ptr addrspace(7) inreg %p) {
  %v = load float, ptr addrspace(7) %p, align 1
  ret float %v
}

; CHECK-LABEL: {{^}}shorts:
; CHECK-COUNT-4: buffer_store_short
define void @shorts(ptr addrspace(7) inreg %p, ptr %v) {
  store ptr %v, ptr addrspace(7) %p, align 2
  ret void
}

; The two memories cannot overlap, so no flat address is needed for the direction.
; CHECK-LABEL: {{^}}from_private:
; CHECK: buffer_store_dwordx4
define void @from_private(ptr addrspace(7) inreg %to, ptr addrspace(5) %from) {
  call void @llvm.memmove.p7.p5.i32(ptr addrspace(7) align 4 %to, ptr addrspace(5) align 4 %from, i32 32, i1 false)
  ret void
}

; CHECK-LABEL: {{^}}packed_member:
; CHECK-COUNT-4: buffer_load_ubyte
define float @packed_member(ptr addrspace(7) inreg %p) {
  %both = load <{ i8, float }>, ptr addrspace(7) %p, align 4
  %v = extractvalue <{ i8, float }> %both, 1
  ret float %v
}
