; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: extremes:
; CHECK: MIN_DX10
; CHECK: MAX 
define amdgpu_ps void @extremes(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %z = extractelement <4 x float> %in, i32 2
  %m = call float @llvm.minnum.f32(float %x, float %y)
  %c = fcmp oge float %m, %z
  %r = select i1 %c, float %m, float %z
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: rounding:
; CHECK: FLOOR
; CHECK: CEIL
; CHECK: RNDNE
define amdgpu_ps void @rounding(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %a = call float @llvm.floor.f32(float %x)
  %half = fmul float %a, 0.5
  %b = call float @llvm.ceil.f32(float %half)
  %quarter = fmul float %b, 0.5
  %r = call float @llvm.rint.f32(float %quarter)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: dot:
; CHECK-COUNT-4: MOV {{.*}}, KC0[0].
; CHECK: DOT4 {{.*}}, T0.X,
; CHECK: DOT4 {{.*}}, T0.Y,
; CHECK: DOT4 {{.*}}, T0.Z,
; CHECK: DOT4 {{.*}}, T0.W,
define amdgpu_ps void @dot(<4 x float> inreg %in) {
  %k = load <4 x float>, ptr addrspace(8) null
  %r = call float @llvm.r600.dot4(<4 x float> %in, <4 x float> %k)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: negated_dot:
; CHECK: DOT4 {{.*}}, -T0.X,
; CHECK: DOT4 {{.*}}, -T0.Y,
; CHECK: DOT4 {{.*}}, -T0.Z,
; CHECK: DOT4 {{.*}}, -T0.W,
define amdgpu_ps void @negated_dot(<4 x float> inreg %in) {
  %n = fneg <4 x float> %in
  %r = call float @llvm.r600.dot4(<4 x float> %n, <4 x float> <float 0.0, float 1.0, float 0.5, float 3.0>)
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: cube:
; CHECK-COUNT-4: CUBE
define amdgpu_ps void @cube(<4 x float> inreg %in) {
  %r = call <4 x float> @llvm.r600.cube(<4 x float> %in)
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}
