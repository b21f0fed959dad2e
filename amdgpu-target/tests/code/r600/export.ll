; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: rotated:
; CHECK: EXPORT T0.YZWX
; CHECK-NOT: MOV
; CHECK: .size
define amdgpu_ps void @rotated(<4 x float> inreg %in) {
  %r = shufflevector <4 x float> %in, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: negative_zero:
; CHECK: EXPORT T{{[0-9]+}}.0Y1Y
; CHECK: MOV {{.*}}.Y, literal.x
; CHECK-NEXT: -2147483648(
define amdgpu_ps void @negative_zero(<4 x float> inreg %in) {
  call void @llvm.r600.store.swizzle(<4 x float> <float 0.0, float -0.0, float 1.0, float -0.0>, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: second_input:
; CHECK: EXPORT T2.XYZW
define amdgpu_ps void @second_input(<4 x float> inreg %in, <4 x i32> inreg %second, <4 x float> inreg %third) {
  call void @llvm.r600.store.swizzle(<4 x float> %third, i32 60, i32 1)
  ret void
}

; CHECK-LABEL: stream:
; CHECK: EXPORT T0{{$}}
define amdgpu_ps void @stream(<4 x float> inreg %in) {
  call void @llvm.r600.store.stream.output(<4 x float> %in, i32 4, i32 2, i32 15)
  ret void
}
