define i32 @f(ptr addrspace(1) %p, ptr addrspace(3) %q, ptr %any, i32 %x, i1 %c) {
entry:
  %sum = add nsw i32 %x, 1
  %first = load i32, ptr addrspace(1) %p
  store i32 %sum, ptr addrspace(3) %q
  %second = load i32, ptr addrspace(1) %p
  store i32 %first, ptr %any
  %third = load i32, ptr addrspace(1) %p
  br i1 %c, label %then, label %else
then:
  %again = add i32 %x, 1
  ret i32 %again
else:
  %r = xor i32 %second, %third
  ret i32 %r
}
