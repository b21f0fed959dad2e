; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: divide:
; CHECK: RECIP_IEEE {{.*}}, T0.Y
; CAYMAN-COUNT-3: RECIP_IEEE
; CHECK: MUL_IEEE
define amdgpu_ps void @divide(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %r = fdiv float %x, %y
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: inverse:
; CHECK: RECIP_IEEE
; CHECK-NOT: MUL
; CHECK: .size
define amdgpu_ps void @inverse(<4 x float> inreg %in) {
  %y = extractelement <4 x float> %in, i32 1
  %r = fdiv float 1.0, %y
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: roots:
; CHECK: RECIPSQRT_CLAMPED
; CHECK: RECIPSQRT_IEEE
; CHECK: RECIP_IEEE
define amdgpu_ps void @roots(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %a = call float @llvm.r600.recipsqrt.clamped.f32(float %x)
  %r = call float @llvm.sqrt.f32(float %a)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: power:
; CHECK: LOG_IEEE
; CHECK: MUL NON-IEEE
; CHECK: EXP_IEEE
define amdgpu_ps void @power(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %r = call float @llvm.pow.f32(float %x, float %y)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: sine:
; CHECK: MULADD_IEEE
; CHECK: FRACT
; CHECK: ADD {{.*}}, -0.5
; R600: (6.283185e+00)
; RV770-NOT: MUL
; CHECK: SIN
; CHECK-NOT: MUL
; CHECK: .size
define amdgpu_ps void @sine(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = call float @llvm.sin.f32(float %x)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: cosine:
; CHECK: COS
define amdgpu_ps void @cosine(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %r = call float @llvm.cos.f32(float %x)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
