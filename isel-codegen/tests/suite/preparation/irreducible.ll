define i32 @two_entries(i1 %c, i32 %n) {
entry:
  br i1 %c, label %a, label %b
a:
  %i = phi i32 [ 0, %entry ], [ %j.next, %b ]
  %i.next = add i32 %i, 1
  br label %b
b:
  %j = phi i32 [ 5, %entry ], [ %i.next, %a ]
  %j.next = add i32 %j, 2
  %more = icmp ult i32 %j, %n
  br i1 %more, label %a, label %end
end:
  ret i32 %j
}
