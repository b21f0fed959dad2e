%list = type { %node*, void (%list)* }
%node = type { %list, i32 }

@a = global i32 0
@b = global i32 0
@cast = global i8* bitcast (i32* @a to i8*)

declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture) argmemonly nounwind
declare i32 @llvm.flt.rounds() inaccessiblememonly readonly
declare <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32>) readnone
declare void @llvm.dbg.addr(metadata, metadata, metadata)
declare void @writes(i8* writeonly) argmemonly writeonly

define i64 @expressions(i1 %c, %node addrspace(1)* %p, <2 x i32> %v) {
entry:
  %field = getelementptr %node, %node addrspace(1)* %p, i64 0, i32 1
  store i32 zext (i1 icmp ult (i32* @a, i32* @b) to i32), i32 addrspace(1)* %field
  %mode = call i32 @llvm.flt.rounds()
  %turned = call <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32> %v)
  %sum = add <2 x i32> %turned, <i32 1, i32 lshr (i32 ptrtoint (i32* @a to i32), i32 2)>
  call void @llvm.dbg.addr(metadata i1 %c, metadata !{}, metadata !DIExpression())
  br i1 %c, label %end, label %end
end:
  %r = phi i64 [ and (i64 ptrtoint (i32* @a to i64), i64 7), %entry ], [ and (i64 ptrtoint (i32* @a to i64), i64 7), %entry ]
  ret i64 %r
}
