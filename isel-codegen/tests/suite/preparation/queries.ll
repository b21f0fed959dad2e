define void @f(ptr %p, i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 3)
  store i1 %known, ptr %p
  %unknown = call i1 @llvm.is.constant.i32(i32 %x)
  store i1 %unknown, ptr %p
  %most = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  store i32 %most, ptr %p
  ret void
}
