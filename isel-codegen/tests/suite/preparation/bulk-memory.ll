define void @f(ptr %to, ptr %from, i32 %size) {
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 64, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 32 %from, i32 256, i1 true)
  call void @llvm.memset.p0.i32(ptr %to, i8 7, i32 %size, i1 false)
  ret void
}
