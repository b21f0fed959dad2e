define i32 @sum_second_fields(ptr %first, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %field = getelementptr i8, ptr %at, i32 4
  %value = load i32, ptr %field
  %more = add i32 %sum, %value
  %next = getelementptr i8, ptr %at, i32 8
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %result = add i32 %more, 100000
  ret i32 %result
}
