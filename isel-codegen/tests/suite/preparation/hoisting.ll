define void @f(ptr addrspace(1) %p, ptr addrspace(4) %constant, i32 %x, i32 %y, i1 %c) {
entry:
  br label %loop
loop:
  %product = mul i32 %x, %y
  %fixed = load i32, ptr addrspace(4) %constant
  %changing = load i32, ptr addrspace(1) %p
  %a = add i32 %product, %fixed
  %b = add i32 %a, %changing
  store i32 %b, ptr addrspace(1) %p
  br i1 %c, label %guarded, label %done
guarded:
  %may_trap = udiv i32 %x, %y
  store i32 %may_trap, ptr addrspace(1) %p
  br label %loop
done:
  ret void
}
