@a = global i32 0
@distance = global i32 sub (i32 ptrtoint (ptr @a to i32), i32 ptrtoint (ptr @distance to i32))
@huge = global { [2000000000 x i8], i8 } { [2000000000 x i8] zeroinitializer, i8 1 }
@kept = linkonce_odr global i32 0
@llvm.used = appending global [1 x ptr] [ptr @a]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr @kept }]
@changing = global i32 1, section ".rodata.mine"
@among_code = global i32 1, section ".text.mine"
@per_thread = global i32 0, section ".tbss"
define void @among_data() section ".data" {
  ret void
}
