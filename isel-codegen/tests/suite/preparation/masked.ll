define void @f(ptr %p, <2 x ptr> %each, <2 x i1> %mask) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 8, <2 x i1> %mask, <2 x i32> zeroinitializer)
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %each, i32 4, <2 x i1> <i1 false, i1 true>)
  ret void
}
