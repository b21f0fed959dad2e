define void @loop(ptr addrspace(3) %shared, i1 %c) {
entry:
  %flat = addrspacecast ptr addrspace(3) %shared to ptr
  br label %again
again:
  %at = phi ptr [%flat, %entry], [%next, %again]
  ; The pointer that is stored stays flat.
  store ptr %at, ptr %at
  %next = getelementptr i32, ptr %at, i32 1
  br i1 %c, label %again, label %done
done:
  ret void
}

define i32 @either(ptr addrspace(3) %shared, ptr addrspace(1) %device, i1 %c) {
  %a = addrspacecast ptr addrspace(3) %shared to ptr
  %b = addrspacecast ptr addrspace(1) %device to ptr
  %at = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %at
  ret i32 %r
}

define i32 @from_vector(<1 x ptr> %unknown, ptr addrspace(3) %shared, i1 %c) {
  %a = bitcast <1 x ptr> %unknown to ptr
  %b = addrspacecast ptr addrspace(3) %shared to ptr
  %at = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %at
  ret i32 %r
}

define i32 @atomic_of_constant(ptr addrspace(4) %p) {
  %generic = addrspacecast ptr addrspace(4) %p to ptr
  %v = load atomic i32, ptr %generic acquire, align 4
  ret i32 %v
}
