define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 true, label %next, label %never
never:
  br label %join
next:
  switch i32 2, label %never [i32 2, label %test]
test:
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [0, %never], [%x, %test], [%y, %then]
  ret i32 %r
}

define void @two_loops(i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %after
after:
  br i1 %d, label %outer, label %done
done:
  ret void
}
