define void @f(ptr addrspace(1) %p, ptr %flat, i16 %i) {
  %safe = add nsw i16 %i, 3
  %wide = sext i16 %safe to i32
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %wide
  store i32 0, ptr addrspace(1) %a
  %wraps = add i16 %i, 4
  %other = sext i16 %wraps to i32
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %other
  store i32 1, ptr addrspace(1) %b
  %c = getelementptr i32, ptr %flat, i32 %wide
  store i32 2, ptr %c
  ret void
}

define void @unrolled(ptr addrspace(1) %p, i16 %row, i16 %i) {
  %odd = or disjoint i16 %i, 1
  %safe = add nuw nsw i16 %row, %odd
  %a = getelementptr i32, ptr addrspace(1) %p, i16 %safe
  store i32 0, ptr addrspace(1) %a
  ; Without its 1, a sum of two negative numbers could wrap.
  %signed = add nsw i16 %row, %odd
  %b = getelementptr i32, ptr addrspace(1) %p, i16 %signed
  store i32 1, ptr addrspace(1) %b
  ret void
}

define void @neighbours(ptr addrspace(1) %p, i16 %i, i16 %row) {
  %first = add nsw i16 %i, %row
  %a = getelementptr i32, ptr addrspace(1) %p, i16 %first
  store i32 0, ptr addrspace(1) %a
  %next = add nsw i16 %i, 1
  %second = add nsw i16 %next, %row
  %b = getelementptr i32, ptr addrspace(1) %p, i16 %second
  store i32 1, ptr addrspace(1) %b
  %wraps = add i16 %next, %row
  %c = getelementptr i32, ptr addrspace(1) %p, i16 %wraps
  store i32 2, ptr addrspace(1) %c
  ret void
}
