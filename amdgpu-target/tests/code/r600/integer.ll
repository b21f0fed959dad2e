; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: arithmetic:
; CHECK: ADD_INT {{.*}}, T0.X, 1
; CHECK: SUB_INT
; CHECK: MAX_UINT
; CHECK: ASHR
; CHECK: NOT_INT
define amdgpu_ps void @arithmetic(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %z = extractelement <4 x i32> %in, i32 2
  %w = extractelement <4 x i32> %in, i32 3
  %a = add i32 %x, 1
  %b = sub i32 %a, %y
  %c = call i32 @llvm.umax.i32(i32 %b, i32 %z)
  %d = ashr i32 %c, %w
  %r = xor i32 %d, -1
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: short_product:
; RV770: MULLO_INT
; REDWOOD: MULADD_UINT24
define amdgpu_ps void @short_product(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %z = extractelement <4 x i32> %in, i32 2
  %a = lshr i32 %x, 8
  %b = lshr i32 %y, 8
  %p = mul i32 %a, %b
  %r = add i32 %p, %z
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: signed_short_product:
; REDWOOD: MULLO_INT
; CAYMAN: MUL_INT24
define amdgpu_ps void @signed_short_product(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %a = ashr i32 %x, 8
  %b = ashr i32 %y, 8
  %r = mul i32 %a, %b
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: fields:
; RV770-NOT: BF
; REDWOOD: BFE_UINT
; REDWOOD: BCNT_INT
; REDWOOD: BIT_ALIGN_INT
; CHECK: .size
define amdgpu_ps void @fields(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %z = extractelement <4 x i32> %in, i32 2
  %w = extractelement <4 x i32> %in, i32 3
  %s = lshr i32 %x, %y
  %a = and i32 %s, 255
  %b = call i32 @llvm.ctpop.i32(i32 %a)
  %r = call i32 @llvm.fshr.i32(i32 %b, i32 %z, i32 %w)
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: quotient:
; CHECK: RECIP_IEEE
; CHECK: MULHI
define amdgpu_ps void @quotient(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %r = sdiv i32 %x, %y
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
