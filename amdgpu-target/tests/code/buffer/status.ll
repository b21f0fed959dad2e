; CPUS: gfx700 gfx900 gfx1030
target triple = "amdgcn--"

; CHECK-LABEL: data_and_status_start_as_zero:
; CHECK: v_mov_b32_e32 v0, 0
; CHECK-COUNT-2: v_mov_b32_e32 v{{[12]}}, {{v0|0}}
; CHECK: buffer_load_format_xy v[0:2], {{.*}} idxen tfe{{$}}
define amdgpu_ps { <2 x float>, float } @data_and_status_start_as_zero(<4 x i32> inreg %d, i32 inreg %i) {
  %v = call { <2 x float>, i32 } @llvm.amdgcn.struct.buffer.load.format.sl_v2f32i32s(<4 x i32> %d, i32 %i, i32 0, i32 0, i32 0)
  %data = extractvalue { <2 x float>, i32 } %v, 0
  %status = extractvalue { <2 x float>, i32 } %v, 1
  %f = bitcast i32 %status to float
  %1 = insertvalue { <2 x float>, float } poison, <2 x float> %data, 0
  %2 = insertvalue { <2 x float>, float } %1, float %f, 1
  ret { <2 x float>, float } %2
}

; CHECK-LABEL: only_the_status_is_read:
; CHECK: buffer_load_ubyte v[0:1], off, s[0:3], 0 offset:5 tfe{{$}}
; CHECK: v_mov_b32_e32 v0, v1
define amdgpu_ps float @only_the_status_is_read(<4 x i32> inreg %d) {
  %v = call { i8, i32 } @llvm.amdgcn.raw.buffer.load.sl_i8i32s(<4 x i32> %d, i32 5, i32 0, i32 0)
  %status = extractvalue { i8, i32 } %v, 1
  %f = bitcast i32 %status to float
  ret float %f
}
