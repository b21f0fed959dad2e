; CPUS: gfx1100 gfx1200
target triple = "amdgcn-amd-amdhsa"

declare hidden void @one(ptr addrspace(5))
declare hidden void @other(ptr addrspace(5))

; An inline 1.0 would stand in both halves.
; CHECK-LABEL: {{^}}low_half:
; CHECK-NOT: v_dot2_f16_f16 {{.*}}1.0
; CHECK: s_setpc_b64
define half @low_half(<2 x half> %x, half %sum) {
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %x, <2 x half> <half 1.0, half 0.0>, half %sum)
  ret half %r
}

; The stack must not grow if no lane asks for it. The callee may use any register.
; CHECK-LABEL: {{^}}guarded:
; CHECK: s_cbranch_execz
; CHECK: s_swappc_b64
; CHECK: .amdhsa_next_free_vgpr 192
define amdgpu_kernel void @guarded(i32 %size, i1 %which) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is_small = icmp ult i32 %size, %lane
  br i1 %is_small, label %grow, label %use
grow:
  %object = alloca i8, i32 %size, addrspace(5)
  br label %use
use:
  %either = phi ptr addrspace(5) [ %object, %grow ], [ null, %entry ]
  %callee = select i1 %which, ptr @one, ptr @other
  call void %callee(ptr addrspace(5) %either)
  ret void
}
