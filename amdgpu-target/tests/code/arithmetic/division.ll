; CPUS: gfx600 gfx803 gfx900 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: by_seven:
; CHECK: 0x24924925
; CHECK: v_lshrrev_b32_e32 v0, 2, v0
define i32 @by_seven(i32 %a) {
  %r = udiv i32 %a, 7
  ret i32 %r
}

; CHECK-LABEL: signed_by_three:
; CHECK: 0x55555556
define i32 @signed_by_three(i32 %a) {
  %r = sdiv i32 %a, 3
  ret i32 %r
}

; CHECK-LABEL: halved:
; CHECK-NOT: v_ashr
; CHECK: v_lshrrev_b32_e32 v{{[0-9]+}}, 31, v0
define i32 @halved(i32 %a) {
  %r = sdiv i32 %a, 2
  ret i32 %r
}

; CHECK-LABEL: long_remainder:
; CHECK: 0x5f7ffffc
define i64 @long_remainder(i64 %a, i64 %b) {
  %r = srem i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: exact:
; CHECK-NOT: {{s_setreg|s_denorm_mode}}
; CHECK: v_div_fixup_f32
define float @exact(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: exact_while_flushing:
; GFX900: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
; GFX1030: s_denorm_mode 15
; CHECK-COUNT-4: {{v_fma|v_fmac}}_f32
; GFX900: s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
; GFX1030: s_denorm_mode 12
; CHECK: v_div_fmas_f32
define float @exact_while_flushing(float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: exact_in_any_mode:
; CHECK: s_getreg_b32 [[SAVED:s[0-9]+]], hwreg(HW_REG_MODE, 4, 2)
; CHECK: s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), [[SAVED]]
define float @exact_in_any_mode(float %a, float %b) "denormal-fp-math-f32"="dynamic" {
  %r = fdiv float %a, %b
  ret float %r
}

; CHECK-LABEL: double:
; GFX600-COUNT-2: v_cmp_eq_u32
; CHECK: v_div_fmas_f64
define double @double(double %a, double %b) {
  %r = fdiv double %a, %b
  ret double %r
}

; CHECK-LABEL: root:
; CHECK: v_rsq_f64
define double @root(double %a) {
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

; CHECK-LABEL: by_two:
; CHECK: v_mul_f32_e32 v0, 0.5, v0
define float @by_two(float %a) {
  %r = fdiv float %a, 2.0
  ret float %r
}

; A tenth is not exact, so only `arcp` allows the product.
; CHECK-LABEL: by_ten:
; CHECK: v_div_fixup_f32
define float @by_ten(float %a) {
  %r = fdiv float %a, 10.0
  ret float %r
}

; CHECK-LABEL: roughly_by_ten:
; CHECK: v_mul_f32_e32 v0, 0x3dcccccd, v0
define float @roughly_by_ten(float %a) {
  %r = fdiv arcp float %a, 10.0
  ret float %r
}

; The inverse of 2^127 is subnormal, and might be flushed.
; CHECK-LABEL: by_huge:
; CHECK: v_div_fixup_f32
define float @by_huge(float %a) {
  %r = fdiv arcp float %a, 0x47E0000000000000
  ret float %r
}
