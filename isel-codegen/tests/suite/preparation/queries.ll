define void @f(ptr %p, i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 3)
  store i1 %known, ptr %p
  %unknown = call i1 @llvm.is.constant.i32(i32 %x)
  store i1 %unknown, ptr %p
  %most = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  store i32 %most, ptr %p
  %null = call i32 @llvm.objectsize.i32.p0(ptr null, i1 false, i1 false, i1 false)
  store i32 %null, ptr %p
  %wide = call i1 @llvm.is.constant.i128(i128 -1)
  store i1 %wide, ptr %p
  %lanes = call i1 @llvm.is.constant.v2i32(<2 x i32> <i32 1, i32 2>)
  store i1 %lanes, ptr %p
  ret void
}
