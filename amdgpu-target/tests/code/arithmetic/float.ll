; CPUS: gfx600 gfx803 gfx900 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: modifiers:
; CHECK: v_fma_f32 v0, -v0, |v1|, -|v2|
define float @modifiers(float %a, float %b, float %c) {
  %x = fneg float %a
  %y = call float @llvm.fabs.f32(float %b)
  %size = call float @llvm.fabs.f32(float %c)
  %z = fneg float %size
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

; CHECK-LABEL: double_difference:
; CHECK: v_add_f64{{.*}} v[0:1], v[0:1], -v[2:3]
define double @double_difference(double %a, double %b) {
  %r = fsub double %a, %b
  ret double %r
}

; CHECK-LABEL: rounds_twice:
; CHECK: v_mul_f32
; CHECK: v_add_f32
define float @rounds_twice(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}

; CHECK-LABEL: rounds_twice_while_flushing:
; GFX900: v_ma{{c|d}}_f32
; GFX1030: v_mul_f32
define float @rounds_twice_while_flushing(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %a, %b
  %r = fadd float %product, %c
  ret float %r
}

; An argument may be a signalling NaN. A sum is not.
; CHECK-LABEL: least:
; GFX600: v_mul_f32_e32 v{{[0-9]}}, 1.0, v2
; GFX900-NOT: v_max_f32
; GFX900: v_max_f32_e32 v{{[0-9]}}, v2, v2
; GFX900-NOT: v_max_f32
; CHECK: v_min{{(_num)?}}_f32
define float @least(float %a, float %b, float %c) {
  %sum = fadd float %a, %b
  %r = call float @llvm.minnum.f32(float %sum, float %c)
  ret float %r
}

; CHECK-LABEL: clamp:
; CHECK: v_add_f32_e64 v0, v0, v1 clamp
define amdgpu_ps float @clamp(float %a, float %b) {
  %sum = fadd float %a, %b
  %low = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %r = call float @llvm.minnum.f32(float %low, float 1.0)
  ret float %r
}

; CHECK-LABEL: floor:
; GFX600-NOT: v_floor_f64
; GFX803: v_floor_f64
define double @floor(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}

; CHECK-LABEL: unordered:
; CHECK: v_cmp_nge_f32
define i32 @unordered(float %a, float %b) {
  %less = fcmp ult float %a, %b
  %r = zext i1 %less to i32
  ret i32 %r
}

; CHECK-LABEL: denormal_logarithm:
; CHECK: 0x800000
; CHECK: v_log_f32
; CHECK: v_sub_f32
define float @denormal_logarithm(float %a) {
  %r = call float @llvm.log2.f32(float %a)
  ret float %r
}

; CHECK-LABEL: sine:
; GFX803: v_fract_f32
; GFX900-NOT: v_fract_f32
; CHECK: v_sin_f32
define float @sine(float %a) {
  %r = call float @llvm.sin.f32(float %a)
  ret float %r
}

; CHECK-LABEL: canonical_signalling_nan:
; CHECK: v_mov_b32_e32 v0, 0x7fc00000
define float @canonical_signalling_nan() {
  %r = call float @llvm.canonicalize.f32(float 0x7FF0000020000000)
  ret float %r
}

; CHECK-LABEL: negated_literals:
; CHECK-NOT: neg(
; CHECK: s_setpc_b64
define double @negated_literals(double %a) {
  %difference = fsub double %a, 7.25
  %product = fmul double %difference, 0.375
  %r = fneg double %product
  ret double %r
}

; CHECK-LABEL: compared_constants:
; CHECK-NOT: v_cmp
; CHECK: v_mov_b32_e32 v0, 7
define i32 @compared_constants() {
  %less = fcmp olt double -0.5, 100.0
  %r = select i1 %less, i32 7, i32 9
  ret i32 %r
}
