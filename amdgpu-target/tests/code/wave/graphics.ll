; CPUS: gfx600 gfx900 gfx1030
target triple = "amdgcn--"

; CHECK-LABEL: export:
; CHECK: exp mrt0 v0, v1, off, off vm
; CHECK: exp mrt1 v{{[0-9]}}, v{{[0-9]}}, off, off done compr
define amdgpu_ps void @export(float %a, float %b) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 3, float %a, float %b, float poison, float poison, i1 false, i1 true)
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 1, i32 3, <2 x half> %pair, <2 x half> poison, i1 true, i1 false)
  ret void
}

; CHECK-LABEL: interpolate:
; CHECK: s_mov_b32 m0, s0
; CHECK: v_interp_p1_f32{{.*}} v0, attr2.y
; CHECK: v_interp_p2_f32{{.*}} v1, attr2.y
define amdgpu_ps float @interpolate(i32 inreg %m0, float %i, float %j) {
  %first = call float @llvm.amdgcn.interp.p1(float %i, i32 1, i32 2, i32 %m0)
  %r = call float @llvm.amdgcn.interp.p2(float %first, float %j, i32 1, i32 2, i32 %m0)
  ret float %r
}
