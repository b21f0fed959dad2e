define void @column(ptr addrspace(1) %p, i16 %width) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i16 %i, %width
  %a = getelementptr i32, ptr addrspace(1) %p, i16 %row
  store i32 0, ptr addrspace(1) %a
  %wraps = mul i16 %i, %width
  %b = getelementptr i32, ptr addrspace(1) %p, i16 %wraps
  store i32 1, ptr addrspace(1) %b
  %next = add nsw i16 %i, 1
  %more = icmp slt i16 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}

; The first turn's index may be poison.
define void @not_in_each_turn(ptr addrspace(1) %p, i16 %start) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp sgt i16 %i, 50
  br i1 %is_late, label %late, label %latch
late:
  %index = add nsw i16 %i, %start
  %a = getelementptr i32, ptr addrspace(1) %p, i16 %index
  store i32 0, ptr addrspace(1) %a
  br label %latch
latch:
  %next = add nsw i16 %i, 1
  %more = icmp slt i16 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}
