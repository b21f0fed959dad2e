; A kernel that scales each element of a buffer.
define amdgpu_kernel void @scale(ptr addrspace(8) %elements, ptr addrspace(1) %out, float %factor) {
  %index = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %index, 2
  ; The last operand is the cache policy: 1 is glc.
  %element = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %elements, i32 %offset, i32 0, i32 1)
  %scaled = fmul float %element, %factor
  %place = getelementptr float, ptr addrspace(1) %out, i32 %index
  store float %scaled, ptr addrspace(1) %place
  ret void
}
