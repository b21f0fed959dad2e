; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: modifiers:
; CHECK-NOT: MOV
; CHECK: ADD {{.*}}, T0.X, -|T0.Y|
define amdgpu_ps void @modifiers(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %m = call float @llvm.fabs.f32(float %y)
  %r = fsub float %x, %m
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: inline_constant:
; CHECK: MUL_IEEE {{.*}}, T0.X, -0.5
define amdgpu_ps void @inline_constant(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = fmul float %x, -0.5
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: negative_zero:
; CHECK: MUL_IEEE {{.*}}, T0.X, literal.x
; CHECK-NEXT: -2147483648(
define amdgpu_ps void @negative_zero(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = fmul float %x, -0.0
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: one_literal:
; CHECK-NOT: MOV
; CHECK: MULADD_IEEE {{.*}}, T0.X, literal.x, literal.x
define amdgpu_ps void @one_literal(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %p = fmul float %x, 3.0
  %r = fadd float %p, 3.0
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: two_literals:
; CHECK: MOV {{.*}}, literal.x
; CHECK: MULADD_IEEE
define amdgpu_ps void @two_literals(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %p = fmul float %x, 3.0
  %r = fadd float %p, 5.0
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: no_absolute_value_among_three:
; CHECK: MOV {{.*}}, |T0.X|
; CHECK: MULADD_IEEE {{.*}}, -T0.Z
define amdgpu_ps void @no_absolute_value_among_three(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %z = extractelement <4 x float> %in, i32 2
  %m = call float @llvm.fabs.f32(float %x)
  %p = fmul float %m, %y
  %r = fsub float %p, %z
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
