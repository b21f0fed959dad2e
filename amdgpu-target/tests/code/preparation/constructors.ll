; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
@llvm.global_dtors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]

define internal void @f() {
  ret void
}

; CHECK-LABEL: {{^}}amdgcn.device.init:
; CHECK: __init_array_start
; CHECK: s_swappc_b64
; CHECK-LABEL: {{^}}amdgcn.device.fini:
; CHECK: __fini_array_end
; CHECK: s_swappc_b64
; CHECK: .kind: init
; CHECK: .kind: fini
