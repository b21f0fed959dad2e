; CPUS: gfx600 gfx803 gfx900 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: long_to_double:
; CHECK: v_cvt_f64_i32
; CHECK: v_ldexp_f64 {{.*}}, 32
define double @long_to_double(i64 %a) {
  %r = sitofp i64 %a to double
  ret double %r
}

; CHECK-LABEL: long_to_float:
; CHECK: v_cvt_f32_u32
; CHECK: v_ldexp_f32
define float @long_to_float(i64 %a) {
  %r = uitofp i64 %a to float
  ret float %r
}

; CHECK-LABEL: float_to_long:
; CHECK: v_trunc_f32_e64 v{{[0-9]}}, |v0|
; CHECK-COUNT-2: v_cvt_u32_f32
define i64 @float_to_long(float %a) {
  %r = fptosi float %a to i64
  ret i64 %r
}

; Rounding to nearest twice could be off by one.
; CHECK-LABEL: double_to_half:
; CHECK: v_cvt_f32_f64
; CHECK: v_cmp_lg_f64
; CHECK: v_cvt_f16_f32
define half @double_to_half(double %a) {
  %r = fptrunc double %a to half
  ret half %r
}

; CHECK-LABEL: third_byte:
; CHECK: v_cvt_f32_ubyte2_e32 v0, v0
define float @third_byte(i32 %a) {
  %moved = lshr i32 %a, 16
  %byte = and i32 %moved, 255
  %r = uitofp i32 %byte to float
  ret float %r
}

; CHECK-LABEL: true_is_minus_one:
; CHECK: v_cndmask_b32_e64 v0, 0, -1.0
define float @true_is_minus_one(i32 %a) {
  %zero = icmp eq i32 %a, 0
  %r = sitofp i1 %zero to float
  ret float %r
}
