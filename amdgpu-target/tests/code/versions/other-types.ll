; CPUS: gfx1100
; Intrinsics that LLVM 19 has, with the types of other versions.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: bits_of_bfloats:
; CHECK: v_dot2_bf16_bf16
define i16 @bits_of_bfloats(<2 x i16> %a, <2 x i16> %b, i16 %c) {
  %r = call i16 @llvm.amdgcn.fdot2.bf16.bf16(<2 x i16> %a, <2 x i16> %b, i16 %c)
  ret i16 %r
}

; CHECK-LABEL: pointer:
; CHECK-COUNT-2: dpp8:[1,0,0,0,0,0,0,0]
define ptr @pointer(ptr %a) {
  %r = call ptr @llvm.amdgcn.mov.dpp8.p0(ptr %a, i32 1)
  ret ptr %r
}

; CHECK-LABEL: three_floats:
; CHECK-COUNT-3: dpp8:[1,0,0,0,0,0,0,0]
define <3 x float> @three_floats(<3 x float> %a) {
  %r = call <3 x float> @llvm.amdgcn.mov.dpp8.v3f32(<3 x float> %a, i32 1)
  ret <3 x float> %r
}

declare i16 @llvm.amdgcn.fdot2.bf16.bf16(<2 x i16>, <2 x i16>, i16)
