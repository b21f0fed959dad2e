; CPUS: gfx906 gfx1100
target triple = "amdgcn--"

; CHECK-LABEL: between_constants:
; CHECK: v_med3_f32 v0, v0, -2.0, 4.0
define float @between_constants(float %a) {
  %x = call float @llvm.maxnum.f32(float %a, float -2.0)
  %r = call float @llvm.minnum.f32(float %x, float 4.0)
  ret float %r
}

; CHECK-LABEL: below_zero:
; CHECK-NOT: v_med3
define float @below_zero(float %a) {
  %x = call float @llvm.maxnum.f32(float %a, float -2.0)
  %r = call float @llvm.minnum.f32(float %x, float 0.0)
  ret float %r
}

; CHECK-LABEL: clamped_pairs:
; CHECK-COUNT-2: v_pk_max_f16 {{.*}} clamp
define <4 x half> @clamped_pairs(<4 x half> %a) {
  %x = call <4 x half> @llvm.maxnum.v4f16(<4 x half> %a, <4 x half> zeroinitializer)
  %r = call <4 x half> @llvm.minnum.v4f16(<4 x half> %x, <4 x half> splat (half 1.0))
  ret <4 x half> %r
}

; CHECK-LABEL: rectified:
; CHECK-NOT: v_cmp
; CHECK: v_max_f32_e32 v0, 0, v0
define float @rectified(float %a, float %b) {
  %s = fadd float %a, %b
  %c = fcmp ogt float %s, 0.0
  %r = select i1 %c, float %s, float 0.0
  ret float %r
}

; CHECK-LABEL: negated_inverse:
; CHECK: v_rcp_f32_e64 v0, -v0
define float @negated_inverse(float %a) {
  %x = call float @llvm.amdgcn.rcp.f32(float %a)
  %r = fneg float %x
  ret float %r
}

; CHECK-LABEL: negated_whole_part:
; CHECK: v_trunc_f32_e64 v0, -v0
define float @negated_whole_part(float %a) {
  %x = call float @llvm.trunc.f32(float %a)
  %r = fneg float %x
  ret float %r
}

; CHECK-LABEL: negated_sum:
; CHECK: v_add_f32_e64 v0, -v0, -v1
define float @negated_sum(float %a, float %b) {
  %x = fadd nsz float %a, %b
  %r = fneg float %x
  ret float %r
}

; CHECK-LABEL: zero_less:
; CHECK: v_mul_f32_e64 v0, -v0, v1
define float @zero_less(float %a, float %b) {
  %x = fsub nsz float 0.0, %a
  %r = fmul float %x, %b
  ret float %r
}

; CHECK-LABEL: minus_one_over:
; CHECK: v_rcp_f16_e64 v0, -v0
define half @minus_one_over(half %a) {
  %r = fdiv half -1.0, %a
  ret half %r
}

; CHECK-LABEL: choice_of_negations:
; CHECK-NOT: v_xor
; CHECK: v_mul_f64 v[0:1], -v
define double @choice_of_negations(double %a, double %b, double %m, i1 %c) {
  %x = fneg double %a
  %y = fneg double %b
  %s = select i1 %c, double %x, double %y
  %r = fmul double %s, %m
  ret double %r
}

; CHECK-LABEL: rounded_into_long_vector:
; CHECK-COUNT-2: v_fma_mixhi_f16
define <4 x half> @rounded_into_long_vector(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %x = call <4 x float> @llvm.fma.v4f32(<4 x float> %a, <4 x float> %b, <4 x float> %c)
  %r = fptrunc <4 x float> %x to <4 x half>
  ret <4 x half> %r
}

; CHECK-LABEL: lane_over_zero:
; CHECK: v_lshlrev_b32_e32 v0, 16, v0
define <2 x half> @lane_over_zero(half %a) {
  %r = insertelement <2 x half> zeroinitializer, half %a, i32 1
  ret <2 x half> %r
}

; CHECK-LABEL: byte_to_half:
; CHECK: v_cvt_f16_i16
; CHECK-NEXT: s_setpc
define half @byte_to_half(i8 signext %a) {
  %r = sitofp i8 %a to half
  ret half %r
}

; CHECK-LABEL: wide_field_to_half:
; CHECK: v_cvt_f32_u32
define half @wide_field_to_half(i32 %a) {
  %field = and i32 %a, 131071
  %r = uitofp i32 %field to half
  ret half %r
}

; No `half` is denormal as a `float`.
; CHECK-LABEL: root_of_extended_half:
; CHECK-NOT: v_ldexp
; CHECK: s_setpc
define float @root_of_extended_half(half %a) {
  %wide = fpext half %a to float
  %r = call float @llvm.sqrt.f32(float %wide), !fpmath !{float 3.0}
  ret float %r
}
