; CPUS: gfx700 gfx1030
target triple = "amdgcn--"

; The offset is uniform, but only the vector unit can compute it.
; CHECK-LABEL: offset_from_the_vector_unit:
; CHECK: v_readfirstlane_b32 [[OFFSET:s[0-9]+]]
; CHECK: buffer_load_dword v0, off, s[0:3], [[OFFSET]]{{$}}
define amdgpu_ps float @offset_from_the_vector_unit(<4 x i32> inreg %d, float inreg %x) {
  %o = fptoui float %x to i32
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 0, i32 %o, i32 0)
  ret float %v
}

; CHECK-LABEL: divergent_descriptor_keeps_its_bounds:
; CHECK-NOT: addr64
; CHECK: s_cbranch_execnz
define float @divergent_descriptor_keeps_its_bounds(<4 x i32> %d) {
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 8, i32 0, i32 0)
  ret float %v
}
