; CPUS: gfx900 gfx1200
; In a shader, lanes with different scalar offsets take turns.
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}load:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-DAG: v_readfirstlane_b32 [[OFFSET:s[0-9]+]], v1
; CHECK-DAG: buffer_load_{{.*}}, s[0:3], [[OFFSET]] offen
define amdgpu_ps float @load(<4 x i32> inreg %d, i32 %offset, i32 %scalar) {
  %r = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 %offset, i32 %scalar, i32 0)
  ret float %r
}

; CHECK-LABEL: {{^}}store:
; CHECK: v_readfirstlane_b32 [[OFFSET:s[0-9]+]], v1
; CHECK: v_cmp{{x?}}_eq_u32{{.*}}[[OFFSET]]
; CHECK: buffer_store_{{.*}}, [[OFFSET]]
define amdgpu_gfx void @store(<4 x i32> inreg %d, float %value, i32 %scalar) {
  call void @llvm.amdgcn.raw.buffer.store.f32(float %value, <4 x i32> %d, i32 0, i32 %scalar, i32 0)
  ret void
}
