@head = global [0 x i32] zeroinitializer, section "table"
@first = global i32 7, section "table"
@zero = global i32 0 #0
@one = global i32 1 #0
@address = constant ptr @.data, section ".rodata"
@.data = private constant i32 2
@note = global i32 3, section "llvm.metadata"
@elsewhere = external global i32
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr null, ptr null },
  { i32, ptr, ptr } { i32 2, ptr @f, ptr @elsewhere }]

declare void @a$b()

define void @f() {
  call void @a$b()
  ret void
}

attributes #0 = { "bss-section"="zeros" "data-section"="values" }
