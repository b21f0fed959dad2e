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

; CHECK-LABEL: {{^}}clamped_halves:
; CHECK: v_pk_add_f16 v0, v0, v1 clamp
; CHECK-NOT: v_pk_max
define <2 x half> @clamped_halves(<2 x half> %x, <2 x half> %y) {
  %sum = fadd <2 x half> %x, %y
  %positive = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %sum, <2 x half> zeroinitializer)
  %r = call <2 x half> @llvm.minnum.v2f16(<2 x half> %positive, <2 x half> <half 1.0, half 1.0>)
  ret <2 x half> %r
}

; Two chains take turns, and so issue in pairs.
; CHECK-LABEL: {{^}}chains:
; CHECK-COUNT-3: v_dual_mul_f32 {{.*}} :: v_dual_mul_f32
define <2 x float> @chains(float %x, float %y) {
  %x2 = fmul float %x, %x
  %x4 = fmul float %x2, %x2
  %x8 = fmul float %x4, %x4
  %y2 = fmul float %y, %y
  %y4 = fmul float %y2, %y2
  %y8 = fmul float %y4, %y4
  %first = insertelement <2 x float> poison, float %x8, i32 0
  %both = insertelement <2 x float> %first, float %y8, i32 1
  ret <2 x float> %both
}

; CHECK-LABEL: {{^}}guarded_loads:
; CHECK: v_lshlrev_b64
; CHECK: s_and_saveexec
; CHECK-NOT: v_lshlrev_b64
; CHECK: s_setpc_b64
define float @guarded_loads(ptr addrspace(1) %p, i32 %at, i1 %has_left, i1 %has_right) {
entry:
  br i1 %has_left, label %left, label %middle
left:
  %previous = add nsw i32 %at, -1
  %left.index = sext i32 %previous to i64
  %left.place = getelementptr float, ptr addrspace(1) %p, i64 %left.index
  %left.value = load float, ptr addrspace(1) %left.place
  br label %middle
middle:
  %first = phi float [ 0.0, %entry ], [ %left.value, %left ]
  br i1 %has_right, label %right, label %end
right:
  %next = add nsw i32 %at, 2
  %right.index = sext i32 %next to i64
  %right.place = getelementptr float, ptr addrspace(1) %p, i64 %right.index
  %right.value = load float, ptr addrspace(1) %right.place
  br label %end
end:
  %second = phi float [ 0.0, %middle ], [ %right.value, %right ]
  %sum = fadd float %first, %second
  ret float %sum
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
