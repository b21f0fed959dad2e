; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: mask:
; CHECK: SETGT_DX10 {{.*}}, T0.Y, T0.X
; CHECK-NOT: CND
; CHECK: .size
define amdgpu_ps void @mask(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %c = fcmp olt float %x, %y
  %r = sext i1 %c to i32
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: one_or_zero:
; CHECK: SETGE {{.*}}, T0.X, T0.Y
; CHECK-NOT: CND
; CHECK: .size
define amdgpu_ps void @one_or_zero(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %c = fcmp oge float %x, %y
  %r = uitofp i1 %c to float
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: against_zero:
; CHECK-NOT: SET
; CHECK: CNDGT {{.*}}, -T0.X, T0.Z, T0.Y
define amdgpu_ps void @against_zero(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %z = extractelement <4 x float> %in, i32 2
  %c = fcmp uge float %x, 0.0
  %r = select i1 %c, float %y, float %z
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: unsigned:
; CHECK: SETGT_UINT {{.*}}, T0.Y, T0.X
; CHECK: CNDE_INT {{.*}}, T0.W, T0.Z
define amdgpu_ps void @unsigned(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %z = extractelement <4 x i32> %in, i32 2
  %w = extractelement <4 x i32> %in, i32 3
  %c = icmp ult i32 %x, %y
  %r = select i1 %c, i32 %z, i32 %w
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
