; CPUS: gfx1100 gfx1201

; CHECK-LABEL: {{^}}literal_addend:
; CHECK: v_fmaak_f32 v0, v0, v1, 0x41200000
define float @literal_addend(float %x, float %y) {
  %r = call float @llvm.fma.f32(float %x, float %y, float 10.0)
  ret float %r
}

; CHECK-LABEL: {{^}}two_literals:
; CHECK: s_mov_b32 [[TEN:s[0-9]+]], 0x41200000
; CHECK: v_fma_f32 v0, v0, 0x40400000, [[TEN]]
define float @two_literals(float %x) {
  %r = call float @llvm.fma.f32(float %x, float 3.0, float 10.0)
  ret float %r
}

; CHECK-LABEL: {{^}}clamped:
; CHECK: v_add_f32_e64 v0, v0, v1 clamp
define float @clamped(float %x, float %y) {
  %sum = fadd float %x, %y
  %r = call float @llvm.amdgcn.fmed3.f32(float %sum, float 0.0, float 1.0)
  ret float %r
}

; CHECK-LABEL: {{^}}dual:
; CHECK: v_dual_mul_f32 {{.*}} :: v_dual_mul_f32
define <2 x float> @dual(<2 x float> %x, <2 x float> %y) {
  %r = fmul <2 x float> %x, %y
  ret <2 x float> %r
}

; CHECK-LABEL: {{^}}lds_pair:
; CHECK: ds_load_2addr_b32 v[0:1], v0 offset1:9
define i32 @lds_pair(ptr addrspace(3) %p) {
  %q = getelementptr inbounds i32, ptr addrspace(3) %p, i32 9
  %a = load i32, ptr addrspace(3) %p
  %b = load i32, ptr addrspace(3) %q
  %r = xor i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}loads_first:
; CHECK: global_load_b32
; CHECK-NEXT: global_load_b32 {{.*}} offset:400
; CHECK: v_mul_f32
define amdgpu_kernel void @loads_first(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %id
  %a = load float, ptr addrspace(1) %at
  %square = fmul float %a, %a
  %far = getelementptr float, ptr addrspace(1) %at, i32 100
  %b = load float, ptr addrspace(1) %far
  %r = fadd float %square, %b
  store float %r, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: {{^}}sums_stay:
; CHECK: .LBB
; CHECK-NOT: mov_b32
; CHECK: s_cbranch
define amdgpu_kernel void @sums_stay(ptr addrspace(1) %p, <8 x i32> %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi <8 x i32> [zeroinitializer, %entry], [%new, %loop]
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %b = load volatile <8 x i32>, ptr addrspace(1) %at
  %new = add <8 x i32> %sum, %b
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  store <8 x i32> %new, ptr addrspace(1) %at
  ret void
}
