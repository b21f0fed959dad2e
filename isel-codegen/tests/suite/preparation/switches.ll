define i32 @ranges(i8 %x) {
entry:
  switch i8 %x, label %end [
    i8 -3, label %one
    i8 1, label %two
    i8 2, label %two
    i8 3, label %two
    i8 9, label %end
    i8 20, label %one
    i8 40, label %two
  ]
one:
  br label %end
two:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %one ], [ 2, %two ]
  ret i32 %r
}
