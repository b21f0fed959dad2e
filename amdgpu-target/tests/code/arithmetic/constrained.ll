; CPUS: gfx803 gfx900 gfx1030
; A constrained operation is rounded in the mode that holds where it stands.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: not_fused:
; CHECK: v_mul_f32
; CHECK: s_{{setreg|round_mode}}
; CHECK: v_add_f32
define float @not_fused(float %a, float %b, float %c) #0 {
  %m = call contract float @llvm.experimental.constrained.fmul.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") #1
  call void @llvm.set.rounding(i32 0) #1
  %s = call contract float @llvm.experimental.constrained.fadd.f32(float %c, float %m, metadata !"round.dynamic", metadata !"fpexcept.ignore") #1
  ret float %s
}

; CHECK-LABEL: not_shared:
; CHECK: v_add_f32
; CHECK: s_{{setreg|round_mode}}
; CHECK: v_add_f32
define <2 x float> @not_shared(float %a, float %b) #0 {
  %x = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") #1
  call void @llvm.set.rounding(i32 2) #1
  %y = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.ignore") #1
  %v = insertelement <2 x float> poison, float %x, i32 0
  %w = insertelement <2 x float> %v, float %y, i32 1
  ret <2 x float> %w
}

; Rounding upward, -(a * b) is not -a * b.
; CHECK-LABEL: negated_afterwards:
; CHECK: v_mul_f32_e32 [[PRODUCT:v[0-9]+]], v0, v1
; CHECK: v_xor_b32_e32 v0, 0x80000000, [[PRODUCT]]
define float @negated_afterwards(float %a, float %b) #0 {
  %m = call float @llvm.experimental.constrained.fmul.f32(float %a, float %b, metadata !"round.upward", metadata !"fpexcept.ignore") #1
  %r = fneg float %m
  ret float %r
}

; CHECK-LABEL: keeps_modifiers:
; CHECK: v_mul_f32_e64 v0, -|v0|, v1
define float @keeps_modifiers(float %a, float %b) #0 {
  %x = call float @llvm.fabs.f32(float %a) #1
  %y = fneg float %x
  %r = call float @llvm.experimental.constrained.fmul.f32(float %y, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") #1
  ret float %r
}

; CHECK-LABEL: raises_unused:
; CHECK: v_cmp_lt_f32
define void @raises_unused(float %a, float %b) #0 {
  %c = call i1 @llvm.experimental.constrained.fcmps.f32(float %a, float %b, metadata !"olt", metadata !"fpexcept.strict") #1
  ret void
}

; The rounding instruction ignores the mode.
; CHECK-LABEL: follows_the_mode:
; CHECK-NOT: v_rndne
; CHECK: v_add_f32
; CHECK-NOT: v_rndne
; CHECK: s_setpc
define float @follows_the_mode(float %a) #0 {
  %r = call float @llvm.experimental.constrained.rint.f32(float %a, metadata !"round.dynamic", metadata !"fpexcept.ignore") #1
  ret float %r
}

; CHECK-LABEL: fenced:
; CHECK: v_mul_f32
; CHECK: v_add_f32
define float @fenced(float %a, float %b, float %c) {
  %m = fmul fast float %a, %b
  %f = call float @llvm.arithmetic.fence.f32(float %m)
  %r = fadd fast float %f, %c
  ret float %r
}

attributes #0 = { strictfp "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { strictfp }
