; A pixel shader that scales one element of a buffer by a constant from another.
target triple = "amdgcn--"

define amdgpu_ps float @main(<4 x i32> inreg %constants, <4 x i32> inreg %elements, i32 %index) {
  %scale = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %constants, i32 16, i32 0)
  %start = shl i32 %index, 2
  %offset = add i32 %start, 64
  ; The last operand is the cache policy: 1 is glc.
  %element = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %elements, i32 %offset, i32 0, i32 1)
  %scaled = fmul float %element, %scale
  ret float %scaled
}

declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32 immarg)
declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32 immarg)
