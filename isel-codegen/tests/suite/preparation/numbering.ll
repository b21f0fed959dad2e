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

define i32 @ranges(ptr %p, i32 %x, i1 %c) {
  %small = load i32, ptr %p, !range !{i32 0, i32 256}
  %any = load i32, ptr %p
  %loaded = select i1 %c, i32 %small, i32 %any
  %least = call range(i32 0, 256) i32 @llvm.umin.i32(i32 %loaded, i32 %x)
  %plain = call i32 @llvm.umin.i32(i32 %loaded, i32 %x)
  %r = select i1 %c, i32 %least, i32 %plain
  ret i32 %r
}

define float @flags(float %x) {
  %fast = call nnan float @llvm.fabs.f32(float %x)
  %plain = call float @llvm.fabs.f32(float %x)
  ret float %plain
}
