declare void @use(ptr)

define i32 @variable(i1 %c, i32 %x) {
entry:
  %v = alloca i32
  store i32 %x, ptr %v
  br i1 %c, label %then, label %join
then:
  store i32 7, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

define float @fields(i32 %x) {
  %s = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %s, i32 0, i32 1
  store i32 1, ptr %s
  store i32 %x, ptr %second
  %r = load float, ptr %second
  ret float %r
}

; The index is itself loaded from the array.
define i32 @indexed(i32 %i) {
  %a = alloca [4 x i32]
  call void @llvm.memset.p0.i32(ptr %a, i8 0, i32 16, i1 false)
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 2, ptr %at
  %j = load i32, ptr %a
  %from = getelementptr i32, ptr %a, i32 %j
  %r = load i32, ptr %from
  ret i32 %r
}

define i32 @stays(i32 %i) {
  %escapes = alloca i32
  %volatile = alloca i32
  %large = alloca [5 x i32]
  call void @use(ptr %escapes)
  store volatile i32 1, ptr %volatile
  %at = getelementptr i32, ptr %large, i32 %i
  store i32 1, ptr %at
  %r = load i32, ptr %large
  ret i32 %r
}
