; CPUS: gfx908 gfx90a gfx942
target triple = "amdgcn--"

; CHECK-LABEL: halves:
; GFX908: v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3] cbsz:1 abid:2 blgp:3
; GFX90A: v_mfma_f32_4x4x4f16 v[0:3], v[0:1], v[2:3], v[4:7] cbsz:1 abid:2 blgp:3
; GFX942: v_mfma_f32_4x4x4_16b_f16
define <4 x float> @halves(<4 x half> %a, <4 x half> %b, <4 x float> %c) {
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x4f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 1, i32 2, i32 3)
  ret <4 x float> %r
}

; The sum and the result would take all the vector registers that a function has.
; CHECK-LABEL: largest:
; CHECK: v_mfma_f32_32x32x1{{[_a-z0-9]*}} a[
define void @largest(float %a, float %b, ptr addrspace(1) %p) {
  %c = load <32 x float>, ptr addrspace(1) %p
  %r = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %b, <32 x float> %c, i32 0, i32 0, i32 0)
  store <32 x float> %r, ptr addrspace(1) %p
  ret void
}
