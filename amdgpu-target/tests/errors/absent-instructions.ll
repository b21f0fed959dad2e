; The patterns name no CPU: they take that from their instructions.
; CPUS: gfx90a
define amdgpu_ps void @export(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}
; -----
; CPUS: gfx1030 gfx1200
define i32 @stack(i32 %address, <4 x i32> %nodes) {
  %both = call { i32, i32 } @llvm.amdgcn.ds.bvh.stack.rtn(i32 %address, i32 0, <4 x i32> %nodes, i32 0)
  %top = extractvalue { i32, i32 } %both, 0
  ret i32 %top
}
