; CPUS: gfx803 gfx900 gfx1030
; Shapes that a pass of llc would compile wrongly, had they been selected in the obvious way.
target triple = "amdgcn-amd-amdhsa"

; The high half must be zero, so the sign-extended byte cannot go straight into the `xor`.
; CHECK-LABEL: {{^}}shifted_byte:
; CHECK-NOT: v_xor_b32_sdwa {{.*}}sext
; CHECK: v_xor_b32
; CHECK-NOT: sext
; CHECK: s_setpc
define i32 @shifted_byte(i16 %x, i32 %y) {
  %s = ashr i16 %x, 8
  %z = zext i16 %s to i32
  %r = xor i32 %z, %y
  ret i32 %r
}

; llc would find this amount in the other block.
; CHECK-LABEL: {{^}}amount_from_afar:
; CHECK-NOT: v_xor_b32_sdwa {{.*}}sext
; CHECK: s_setpc
define i32 @amount_from_afar(i16 %x, i32 %y, i1 inreg %c) {
  %n = add i16 3, 5
  br i1 %c, label %shift, label %end
shift:
  %s = ashr i16 %x, %n
  %z = zext i16 %s to i32
  %r = xor i32 %z, %y
  ret i32 %r
end:
  ret i32 0
}

; CHECK-LABEL: {{^}}limited_sum:
; GFX803: v_min_u32_e32 v0, 0xffffedcb, v0
; GFX900: v_add_u32_e64 {{.*}} clamp
define i32 @limited_sum(i32 %x) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 4660)
  ret i32 %r
}

; CHECK-LABEL: {{^}}limited_difference:
; GFX803: v_max_u32_e32 v0, 0x1234, v0
define i32 @limited_difference(i32 %x) {
  %r = call i32 @llvm.usub.sat.i32(i32 %x, i32 4660)
  ret i32 %r
}

; The product must not take the clamp in the maximum's place.
; CHECK-LABEL: {{^}}clamped_magnitude:
; CHECK: v_max_f32_e64 {{v[0-9]+}}, {{.*}}|v{{[0-9]+}}|
define float @clamped_magnitude(float %a, float %b) {
  %x = fmul float %a, %b
  %abs = call float @llvm.fabs.f32(float %x)
  %max = call float @llvm.maxnum.f32(float %x, float %abs)
  %low = call float @llvm.maxnum.f32(float %max, float 0.0)
  %r = call float @llvm.minnum.f32(float %low, float 1.0)
  ret float %r
}

; A sum may still take a DPP move.
; CHECK-LABEL: {{^}}sum_with_neighbour:
; CHECK: v_add_{{.*}}_dpp
define float @sum_with_neighbour(float %x, i32 %y) {
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %y, i32 273, i32 15, i32 15, i1 true)
  %f = bitcast i32 %left to float
  %r = fadd float %f, %x
  ret float %r
}

; llc's preparation would divide these as floats, and crash on the array.
; CHECK-LABEL: {{^}}leading_ones:
; CHECK: v_mul_hi_u32
define i32 @leading_ones(i32 %x, i32 %y) {
  %a = or i32 %x, -256
  %b = and i32 %y, 255
  %r = udiv i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}indexed_by_itself:
; CHECK: .amdhsa_private_segment_fixed_size 0
define amdgpu_kernel void @indexed_by_itself(ptr addrspace(1) %out, <4 x i32> %values) {
  %table = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> %values, ptr addrspace(5) %table, align 4
  br label %next
next:
  %i = load i32, ptr addrspace(5) %table
  %p = getelementptr [4 x i32], ptr addrspace(5) %table, i32 0, i32 %i
  %r = load i32, ptr addrspace(5) %p
  store i32 %r, ptr addrspace(1) %out
  ret void
}
