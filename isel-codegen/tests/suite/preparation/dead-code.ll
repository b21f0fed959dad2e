declare i32 @unknown(i32)

define void @f(ptr %p, i32 %x) {
  %plain = load i32, ptr %p
  %sum = add i32 %plain, %plain
  %volatile = load volatile i32, ptr %p
  %argument = add i32 %x, 1
  %called = call i32 @unknown(i32 %argument)
  %updated = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
