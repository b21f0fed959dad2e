declare i32 @other(i32)

define i32 @pick(i32 %n) {
entry:
  switch i32 %n, label %end [ i32 1, label %one
                              i32 2, label %two
                              i32 3, label %one
                              i32 5, label %two
                              i32 6, label %one ]
one:
  %called = call i32 @other(i32 %n)
  br label %end
two:
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %called, %one ], [ 70000, %two ]
  %sum = add i32 %result, %n
  ret i32 %sum
}
