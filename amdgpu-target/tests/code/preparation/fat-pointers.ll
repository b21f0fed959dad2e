; CPUS: gfx900 gfx1100 gfx1200
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}chosen:
; CHECK: buffer_load_{{dword|b32}} {{.*}} offen offset:16
; CHECK: buffer_store_{{dword|b32}}
define void @chosen(ptr addrspace(8) inreg %buffer, i32 %index, i1 %c) {
  %base = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %moved = getelementptr i32, ptr addrspace(7) %base, i32 %index
  %either = select i1 %c, ptr addrspace(7) %base, ptr addrspace(7) %moved
  %field = getelementptr inbounds nuw i8, ptr addrspace(7) %either, i32 16
  %v = load i32, ptr addrspace(7) %field
  store i32 %v, ptr addrspace(7) %base
  ret void
}

; CHECK-LABEL: {{^}}update:
; CHECK: buffer_atomic_add
define i32 @update(ptr addrspace(7) inreg %p) {
  %old = atomicrmw add ptr addrspace(7) %p, i32 1 syncscope("agent") monotonic
  ret i32 %old
}

; CHECK-LABEL: {{^}}narrow_update:
; CHECK: buffer_atomic_cmpswap
define half @narrow_update(ptr addrspace(7) inreg %p, half %x) {
  %old = atomicrmw fmax ptr addrspace(7) %p, half %x syncscope("agent") monotonic, align 2
  ret half %old
}
