; CPUS: gfx803 gfx900 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: register_plus_immediate:
; GFX803: s_add_i32
; GFX900: s_buffer_load_dword s0, s[0:3], s4 offset:0x10{{$}}
; GFX1100: s_buffer_load_b32 s0, s[0:3], s4 offset:0x10{{$}}
; GFX1200: s_buffer_load_b32 s0, s[0:3], s4 offset:0x10{{$}}
define amdgpu_ps i32 @register_plus_immediate(<4 x i32> inreg %d, i32 inreg %o) {
  %a = add nuw i32 %o, 16
  %v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %d, i32 %a, i32 0)
  ret i32 %v
}

; The hardware's sum would not wrap as this one may.
; CHECK-LABEL: may_wrap:
; CHECK: s_add_{{(co_)?}}i32 s4, s4, 16
define amdgpu_ps i32 @may_wrap(<4 x i32> inreg %d, i32 inreg %o) {
  %a = add i32 %o, 16
  %v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %d, i32 %a, i32 0)
  ret i32 %v
}

; CHECK-LABEL: three:
; GFX900: s_buffer_load_dwordx4 {{.*}} glc{{$}}
; GFX1100: s_buffer_load_b128 {{.*}} glc{{$}}
; GFX1200: s_buffer_load_b96 {{.*}} th:TH_LOAD_NT{{$}}
define amdgpu_ps <3 x i32> @three(<4 x i32> inreg %d) {
  %v = call <3 x i32> @llvm.amdgcn.s.buffer.load.v3i32(<4 x i32> %d, i32 0, i32 1)
  ret <3 x i32> %v
}

; CHECK-LABEL: divergent_keeps_policy:
; GFX900-COUNT-4: buffer_load_dwordx4 {{.*}} glc slc{{$}}
; GFX1200-COUNT-4: buffer_load_b128 {{.*}} th:TH_LOAD_LU{{$}}
define amdgpu_ps <16 x float> @divergent_keeps_policy(<4 x i32> inreg %d, i32 %o) {
  %v = call <16 x float> @llvm.amdgcn.s.buffer.load.v16f32(<4 x i32> %d, i32 %o, i32 3)
  ret <16 x float> %v
}

; CHECK-LABEL: signed_byte:
; GFX900: buffer_load_sbyte {{.*}} offset:3{{$}}
; GFX1200: s_buffer_load_i8 {{.*}}, 0x3{{$}}
define amdgpu_ps float @signed_byte(<4 x i32> inreg %d) {
  %v = call i8 @llvm.amdgcn.s.buffer.load.i8(<4 x i32> %d, i32 3, i32 0)
  %w = sext i8 %v to i32
  %f = bitcast i32 %w to float
  ret float %f
}

; Each lane reads through its own descriptor, so llc loops over them.
; CHECK-LABEL: divergent_descriptor:
; CHECK: v_readfirstlane_b32
; CHECK: {{^.buffer_load_(dword|b32)}}
; CHECK: s_cbranch_execnz
define amdgpu_ps float @divergent_descriptor(<4 x i32> %d) {
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 8, i32 0)
  ret float %v
}
