; CPUS: gfx900 gfx1010 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: scattered:
; GFX900: image_load v0, v[{{[0-9]+:[0-9]+}}], s[0:7] dmask:0x1 unorm da{{$}}
; GFX1010: image_load v0, [v2, v0, v1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
; GFX1200: image_load v0, [v2, v0, v1], s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_2D_ARRAY
define amdgpu_ps float @scattered(<8 x i32> inreg %r, i32 %t, i32 %layer, i32 %s) {
  %v = call float @llvm.amdgcn.image.load.2darray.f32.i32(i32 1, i32 %s, i32 %t, i32 %layer, <8 x i32> %r, i32 0, i32 0)
  ret float %v
}

; CHECK-LABEL: long:
; GFX1010: image_sample_d v0, v[{{[0-9]+:[0-9]+}}],
; GFX1030: image_sample_d v0, [v5, v4, v3, v2, v1, v0],
; GFX1100: image_sample_d v0, [v5, v4, v3, v2, v[{{[0-9]+:[0-9]+}}]],
; GFX1200: image_sample_d v0, [v5, v4, v3, v[{{[0-9]+:[0-9]+}}]],
define amdgpu_ps float @long(<8 x i32> inreg %r, <4 x i32> inreg %m, float %f, float %e, float %d, float %c, float %b, float %a) {
  %v = call float @llvm.amdgcn.image.sample.d.2d.f32.f32.f32(i32 1, float %a, float %b, float %c, float %d, float %e, float %f, <8 x i32> %r, <4 x i32> %m, i1 0, i32 0, i32 0)
  ret float %v
}

; Halves that are already packed stay where they are.
; CHECK-LABEL: packed:
; CHECK-NOT: v_
; CHECK: image_load v0, v0, s[0:7] dmask:0x1 {{.*}}a16
define amdgpu_ps float @packed(<8 x i32> inreg %r, <2 x i16> %st) {
  %s = extractelement <2 x i16> %st, i32 0
  %t = extractelement <2 x i16> %st, i32 1
  %v = call float @llvm.amdgcn.image.load.2d.f32.i16(i32 1, i16 %s, i16 %t, <8 x i32> %r, i32 0, i32 0)
  ret float %v
}

; CHECK-LABEL: compare_and_swap:
; CHECK: image_atomic_cmpswap v[0:3], v4, s[0:7] dmask:0xf {{.*(glc|TH_ATOMIC_RETURN)$}}
define amdgpu_ps <2 x float> @compare_and_swap(<8 x i32> inreg %r, i64 %new, i64 %expected, i32 %s) {
  %v = call i64 @llvm.amdgcn.image.atomic.cmpswap.1d.i64.i32(i64 %new, i64 %expected, i32 %s, <8 x i32> %r, i32 0, i32 0)
  %f = bitcast i64 %v to <2 x float>
  ret <2 x float> %f
}
