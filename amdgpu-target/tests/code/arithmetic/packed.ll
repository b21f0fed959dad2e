; CPUS: gfx906 gfx1030 gfx1100
target triple = "amdgcn--"

; CHECK-LABEL: swapped_and_negated:
; CHECK: v_pk_mul_f16 v0, v0, v1 op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]
define <2 x half> @swapped_and_negated(<2 x half> %a, <2 x half> %b) {
  %swapped = shufflevector <2 x half> %b, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %negated = fneg <2 x half> %swapped
  %r = fmul <2 x half> %a, %negated
  ret <2 x half> %r
}

; CHECK-LABEL: four_lanes:
; CHECK-COUNT-2: v_pk_add_u16
define <4 x i16> @four_lanes(<4 x i16> %a, <4 x i16> %b) {
  %r = add <4 x i16> %a, %b
  ret <4 x i16> %r
}

; CHECK-LABEL: mixed:
; CHECK: v_fma_mix_f32 v0, -v0, v1, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
define float @mixed(<2 x half> %a, float %b, float %c) {
  %high = extractelement <2 x half> %a, i32 1
  %wide = fpext half %high to float
  %x = fneg float %wide
  %r = call float @llvm.fma.f32(float %x, float %b, float %c)
  ret float %r
}

; CHECK-LABEL: dot:
; GFX906: v_dot4_i32_i8 v0, v0, v1, v2 clamp
; GFX1100: v_dot4_i32_iu8 v0, v0, v1, v2 neg_lo:[1,1,0] clamp
define i32 @dot(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %b, i32 %c, i1 true)
  ret i32 %r
}
