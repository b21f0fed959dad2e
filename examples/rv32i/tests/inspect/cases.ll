define i32 @rewritten(i32 %a, i32 %b) {
  %less = sub i32 %a, 5000
  %most = call i32 @llvm.umax.i32(i32 %less, i32 %b)
  ret i32 %most
}

define i32 @refused(ptr %p) {
  %x = load i32, ptr %p
  %z = atomicrmw add ptr @global, i32 1 monotonic
  br label %next
next:
  %product = mul i32 %x, %z
  store i32 %product, ptr %p
  br label %next
}

@global = global i32 0
