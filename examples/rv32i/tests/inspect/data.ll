@a = global i32 0
@distance = global i32 sub (i32 ptrtoint (ptr @a to i32), i32 ptrtoint (ptr @distance to i32))
@huge = global { [2000000000 x i8], i8 } { [2000000000 x i8] zeroinitializer, i8 1 }
