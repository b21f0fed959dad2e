; The first argument differs between lanes.

define i32 @uniform_within_else(i1 %lane, i1 %shared, i32 %x) {
entry:
  br i1 %lane, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %end
else:
  br i1 %shared, label %inner, label %end
inner:
  %b = add i32 %x, 2
  br label %end
end:
  %r = phi i32 [ %a, %then ], [ %x, %else ], [ %b, %inner ]
  ret i32 %r
}

define i32 @break_and_return(i32 %lane, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %lane
  br i1 %found, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %late
early:
  ret i32 %i
late:
  ret i32 -1
}

define void @uniform_loop(i1 %lane, i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %lane, label %latch, label %work
work:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @endless(i1 %lane, ptr %p) {
entry:
  br i1 %lane, label %spin, label %end
spin:
  br label %spin
end:
  store i32 7, ptr %p
  ret void
}

; `%v` is computed on every path to `%last`, but not on every path that is joined before it.
define void @joined_exits(i1 %lane, i1 %a, i1 %b, i1 %c, ptr %p) {
entry:
  br label %header
header:
  br i1 %a, label %middle, label %first
middle:
  %v = load i32, ptr %p
  br i1 %b, label %choice, label %latch
latch:
  br i1 %c, label %last, label %header
choice:
  br i1 %lane, label %last, label %first
first:
  store i32 1, ptr %p
  ret void
last:
  store i32 %v, ptr %p
  ret void
}
