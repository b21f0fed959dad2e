define void @copy(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  %from1 = getelementptr i32, ptr addrspace(1) %from, i32 1
  %to1 = getelementptr i32, ptr addrspace(3) %to, i32 1
  %b = load float, ptr addrspace(1) %from1
  store float %b, ptr addrspace(3) %to1
  %a = load i32, ptr addrspace(1) %from, align 8
  store i32 %a, ptr addrspace(3) %to
  ret void
}

define void @may_overlap(ptr %from, ptr %to) {
  %from1 = getelementptr i32, ptr %from, i32 1
  %to1 = getelementptr i32, ptr %to, i32 1
  %a = load i32, ptr %from
  store i32 %a, ptr %to
  %b = load i32, ptr %from1
  store i32 %b, ptr %to1
  ret void
}

define void @fenced(ptr %to) {
  %to1 = getelementptr i32, ptr %to, i32 1
  store i32 0, ptr %to
  fence release
  store i32 1, ptr %to1
  ret void
}

; The first store would sink below the place that the second load would rise to.
define i32 @crossing(ptr %p, i32 %x) {
  %p1 = getelementptr i32, ptr %p, i32 1
  %p2 = getelementptr i32, ptr %p, i32 2
  store i32 %x, ptr %p1
  %a = load i32, ptr %p
  store i32 %a, ptr %p2
  %b = load i32, ptr %p1
  ret i32 %b
}
