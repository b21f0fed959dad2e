; CPUS: gfx700 gfx900 gfx1010 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: zero_level:
; CHECK: image_sample_c_lz v0,
define amdgpu_ps float @zero_level(<8 x i32> inreg %r, <4 x i32> inreg %m, float %z, float %s) {
  %v = call float @llvm.amdgcn.image.sample.c.l.1d.f32.f32(i32 1, float %z, float %s, float -0.0, <8 x i32> %r, <4 x i32> %m, i1 0, i32 0, i32 0)
  ret float %v
}

; CHECK-LABEL: zero_bias:
; CHECK: image_sample_cl_o v0,
define amdgpu_ps float @zero_bias(<8 x i32> inreg %r, <4 x i32> inreg %m, i32 %o, float %s, float %c) {
  %v = call float @llvm.amdgcn.image.sample.b.cl.o.1d.f32.f32.f32(i32 1, i32 %o, float 0.0, float %s, float %c, <8 x i32> %r, <4 x i32> %m, i1 0, i32 0, i32 0)
  ret float %v
}

; CHECK-LABEL: zero_mip:
; CHECK: image_store v0, v1,
; CHECK: image_store_mip v0,
define amdgpu_ps void @zero_mip(<8 x i32> inreg %r, float %x, i32 %s) {
  call void @llvm.amdgcn.image.store.mip.1d.f32.i32(float %x, i32 1, i32 %s, i32 0, <8 x i32> %r, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.mip.1d.f32.i32(float %x, i32 1, i32 %s, i32 1, <8 x i32> %r, i32 0, i32 0)
  ret void
}

; The dmask names channels 0, 2 and 3, so lanes 2 and 0 are channels 3 and 0.
; CHECK-LABEL: used_lanes:
; CHECK: image_load v[1:2], v0, s[0:7] dmask:0x9
; CHECK: v_mov_b32_e32 v0, v2
define amdgpu_ps <2 x float> @used_lanes(<8 x i32> inreg %r, i32 %s) {
  %v = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 13, i32 %s, <8 x i32> %r, i32 0, i32 0)
  %w = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 2, i32 0>
  ret <2 x float> %w
}

; A gather's dmask chooses a channel, not lanes.
; CHECK-LABEL: gather_keeps_its_dmask:
; CHECK: image_gather4 v[0:3], {{.*}} dmask:0x2
define amdgpu_ps float @gather_keeps_its_dmask(<8 x i32> inreg %r, <4 x i32> inreg %m, float %s, float %t) {
  %v = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 2, float %s, float %t, <8 x i32> %r, <4 x i32> %m, i1 0, i32 0, i32 0)
  %x = extractelement <4 x float> %v, i32 0
  ret float %x
}

; CHECK-LABEL: no_channel:
; CHECK-NOT: image_load
define amdgpu_ps <4 x float> @no_channel(<8 x i32> inreg %image, i32 %s) {
  %r = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 0, i32 %s, <8 x i32> %image, i32 0, i32 0)
  ret <4 x float> %r
}
