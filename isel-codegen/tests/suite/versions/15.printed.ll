%list = type { ptr, ptr }
%node = type { %list, i32 }
@a = global i32 0
@b = global i32 0
@cast = global ptr @a
declare void @llvm.lifetime.start.p0i8(i64, ptr nocapture) #0
declare void @writes(ptr writeonly) #1

define i64 @expressions(i1 %c, ptr addrspace(1) %p, <2 x i32> %v) {
entry:
  %field = getelementptr %node, ptr addrspace(1) %p, i64 0, i32 1
  %0 = icmp ult ptr @a, @b
  %1 = zext i1 %0 to i32
  store i32 %1, ptr addrspace(1) %field
  %2 = call i32 @llvm.get.rounding()
  %3 = call <2 x i32> @llvm.vector.reverse(<2 x i32> %v)
  %4 = insertelement <2 x i32> poison, i32 1, i32 0
  %5 = lshr i32 ptrtoint (ptr @a to i32), 2
  %6 = insertelement <2 x i32> %4, i32 %5, i32 1
  %sum = add <2 x i32> %3, %6
  %7 = and i64 ptrtoint (ptr @a to i64), 7
  br i1 %c, label %end, label %end
end:
  %r = phi i64 [ %7, %entry ], [ %7, %entry ]
  ret i64 %r
}

attributes #0 = { memory(argmem: readwrite) nounwind }
attributes #1 = { memory(argmem: write) }
!0 = !{}
!1 = !{}
