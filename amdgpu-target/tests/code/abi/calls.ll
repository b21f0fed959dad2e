; CPUS: gfx900 gfx1030
target triple = "amdgcn-amd-amdhsa"

declare hidden float @leaf(float, i32 inreg) #0
declare hidden void @many(<32 x i32>)
declare hidden void @copied(ptr addrspace(5) byval([5 x i8]))

; CHECK-LABEL: {{^}}direct:
; CHECK-DAG: leaf@rel32@lo
; CHECK-DAG: s_mov_b32 s4, 7
; CHECK: s_swappc_b64
; CHECK: v_add_f32_e32 v0, 1.0, v0
define float @direct(float %x) {
  %y = call float @leaf(float %x, i32 inreg 7)
  %z = fadd float %y, 1.0
  ret float %z
}

; The last vector register holds the work-item's id, so the last dword goes onto the stack.
; CHECK-LABEL: {{^}}sends_on_the_stack:
; CHECK: buffer_store_dword
; CHECK: s_swappc_b64
define amdgpu_kernel void @sends_on_the_stack() {
  call void @many(<32 x i32> zeroinitializer)
  ret void
}

; CHECK-LABEL: {{^}}receives_on_the_stack:
; CHECK: buffer_load_dword v0, off, s[0:3], s32 offset:4{{$}}
define i32 @receives_on_the_stack(<32 x i32> %a, i32 %b) {
  ret i32 %b
}

; CHECK-LABEL: {{^}}by_value:
; CHECK: buffer_store_byte {{.*}} offset:4{{$}}
; CHECK: s_swappc_b64
define void @by_value(ptr addrspace(5) %p) {
  call void @copied(ptr addrspace(5) byval([5 x i8]) %p)
  ret void
}

; Lanes may call different functions, so llc loops over them.
; CHECK-LABEL: {{^}}indirect:
; CHECK: v_readfirstlane_b32
; CHECK: s_swappc_b64
; CHECK: s_cbranch_execnz
define i32 @indirect(ptr %f) {
  %v = call i32 %f()
  ret i32 %v
}

attributes #0 = { "amdgpu-no-dispatch-ptr" }

; CHECK-LABEL: {{^}}ends_in_a_call:
; CHECK: leaf@rel32@lo
; CHECK-NOT: s_swappc_b64
; CHECK: s_setpc_b64
define float @ends_in_a_call(float %x) {
  %y = tail call float @leaf(float %x, i32 inreg 7)
  ret float %y
}

; CHECK-LABEL: {{^}}ends_in_an_indirect_call:
; CHECK: s_load_dwordx2 [[CALLEE:s\[[0-9:]+\]]]
; CHECK-NOT: s_swappc_b64
; CHECK: s_setpc_b64 [[CALLEE]]
define float @ends_in_an_indirect_call(float %x, ptr addrspace(4) inreg %table) {
  %callee = load ptr, ptr addrspace(4) %table
  %y = tail call float %callee(float %x)
  ret float %y
}

; CHECK-LABEL: calls_null:
; CHECK-NOT: s_swappc
define void @calls_null() {
  call void null()
  ret void
}
