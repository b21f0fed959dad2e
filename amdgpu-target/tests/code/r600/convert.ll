; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: to_integer:
; RV770-NOT: TRUNC
; REDWOOD: TRUNC
; CHECK: FLT_TO_INT
define amdgpu_ps void @to_integer(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = fptosi float %x to i32
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: already_whole:
; CHECK: FLOOR
; CHECK-NOT: TRUNC
; CHECK: FLT_TO_UINT
define amdgpu_ps void @already_whole(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %a = call float @llvm.floor.f32(float %x)
  %r = fptoui float %a to i32
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: through_double:
; CHECK: UINT_TO_FLT
define amdgpu_ps void @through_double(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %d = uitofp i32 %x to double
  %r = fptrunc double %d to float
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
