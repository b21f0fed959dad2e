; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: tex:
; CHECK: TEX_SAMPLE T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @tex(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.tex(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: texc:
; CHECK: TEX_SAMPLE_C T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @texc(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.texc(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txl:
; CHECK: TEX_SAMPLE_L T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @txl(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.txl(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txlc:
; CHECK: TEX_SAMPLE_C_L T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @txlc(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.txlc(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txb:
; CHECK: TEX_SAMPLE_LB T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @txb(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.txb(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txbc:
; CHECK: TEX_SAMPLE_C_LB T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @txbc(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.txbc(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: ddx:
; CHECK: TEX_GET_GRADIENTS_H T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @ddx(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.ddx(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: ddy:
; CHECK: TEX_GET_GRADIENTS_V T{{[0-9]+}}.XYZW, T0.XYZW RID:18 SID:3 CT:NUNU
define amdgpu_ps void @ddy(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.ddy(<4 x float> %in, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txf:
; CHECK: TEX_LD T{{[0-9]+}}.XYZW, T0.YX00 RID:18
define amdgpu_ps void @txf(<4 x i32> inreg %in) {
  %c = shufflevector <4 x i32> %in, <4 x i32> zeroinitializer, <4 x i32> <i32 1, i32 0, i32 4, i32 4>
  %t = call <4 x i32> @llvm.r600.txf(<4 x i32> %c, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  %r = bitcast <4 x i32> %t to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: txq:
; CHECK: TEX_GET_TEXTURE_RESINFO T{{[0-9]+}}.XYZW, T0.YX00 RID:18
define amdgpu_ps void @txq(<4 x i32> inreg %in) {
  %c = shufflevector <4 x i32> %in, <4 x i32> zeroinitializer, <4 x i32> <i32 1, i32 0, i32 4, i32 4>
  %t = call <4 x i32> @llvm.r600.txq(<4 x i32> %c, i32 1, i32 -2, i32 0, i32 18, i32 3, i32 1, i32 0, i32 1, i32 0)
  %r = bitcast <4 x i32> %t to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}
