; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

@format = private addrspace(4) constant [7 x i8] c"%d %f\0A\00"

declare i32 @printf(ptr addrspace(4), ...)

; The record has the format's number, an `int` and a `double`.
; CHECK-LABEL: {{^}}prints:
; CHECK: __printf_alloc
; CHECK: v_mov_b32_e32 v0, 16
define amdgpu_kernel void @prints(i32 %a, double %b) {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %a, double %b)
  ret void
}

; CHECK-LABEL: {{^}}enqueues:
; CHECK: block.runtime_handle@
define amdgpu_kernel void @enqueues(ptr addrspace(1) %to) {
  store ptr @block, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @block() "enqueued-block" {
  ret void
}

; CHECK-LABEL: {{^}}nearly_divides:
; CHECK-NOT: v_div_scale
; CHECK: v_rcp_f32
; CHECK-NOT: v_div_fixup
; CHECK: s_setpc
define float @nearly_divides(float %a, float %b) {
  %r = fdiv float %a, %b, !fpmath !{float 2.5}
  ret float %r
}

; CHECK: .device_enqueue_symbol: block.runtime_handle
; CHECK: amdhsa.printf:
; CHECK-NEXT: '1:2:4:8:%d %f\n'
