; CPUS: gfx1100
target triple = "amdgcn--"

; CHECK-LABEL: bytes:
; CHECK: v_wmma_i32_16x16x16_iu8 v[8:15], v[0:3], v[4:7], v[8:15] neg_lo:[0,1,0] clamp
define amdgpu_ps <8 x float> @bytes(<4 x i32> %a, <4 x i32> %b, <8 x i32> %c) {
  %sum = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 false, <4 x i32> %a, i1 true, <4 x i32> %b, <8 x i32> %c, i1 true)
  %r = bitcast <8 x i32> %sum to <8 x float>
  ret <8 x float> %r
}
