; CPUS: gfx803 gfx900
target triple = "amdgcn--"

; Before gfx9 a maximum passes a denormal on, so a product must flush it.
; CHECK-LABEL: clamp_of_flushed:
; GFX803: v_mul_f32_{{e32|e64}} v0, 1.0, v0
; GFX900-NOT: v_mul
; GFX900: v_max_f32_e64 v0, v0, v0 clamp
define float @clamp_of_flushed(float %a) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %c = call float @llvm.canonicalize.f32(float %a)
  %x = call nnan float @llvm.maximum.f32(float %c, float 0.0)
  %r = call nnan float @llvm.minimum.f32(float %x, float 1.0)
  ret float %r
}

; CHECK-LABEL: flushed_clamps:
; GFX803-COUNT-2: v_mul_f32_{{e32|e64}} v{{[0-9]+}}, 1.0, v
; GFX900-COUNT-2: v_max_f32_e64 {{.*}} clamp
define <2 x float> @flushed_clamps(<2 x float> %a) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %x = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %a, <2 x float> zeroinitializer)
  %y = call <2 x float> @llvm.minnum.v2f32(<2 x float> %x, <2 x float> splat (float 1.0))
  %r = call <2 x float> @llvm.canonicalize.v2f32(<2 x float> %y)
  ret <2 x float> %r
}
