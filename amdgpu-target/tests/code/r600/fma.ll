; CPUS: cypress cayman
target triple = "r600--"

; CHECK-LABEL: fused:
; CHECK: FMA {{.*}}, T0.X, T0.Y, T0.Z
define amdgpu_ps void @fused(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %z = extractelement <4 x float> %in, i32 2
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
