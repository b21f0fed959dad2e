define void @f(ptr %p, i32 %x) {
entry:
  %field = getelementptr i32, ptr %p, i32 4
  %indexed = getelementptr i32, ptr %p, i32 %x
  %test = icmp eq i32 %x, 0
  br label %loop
loop:
  store i32 0, ptr %field
  store i32 0, ptr %indexed
  br i1 %test, label %loop, label %done
done:
  ret void
}
