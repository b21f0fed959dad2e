; CPUS: gfx90a gfx1030 gfx1100 gfx1200
; The base may lie outside the aperture of the final address, so the constant must not become a flat offset.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: back:
; CHECK-NOT: flat_{{.*}} offset:12
define i32 @back(ptr %p, i64 %i) {
  %n = sub i64 0, %i
  %base = getelementptr i32, ptr %p, i64 %n
  %e = getelementptr i32, ptr %base, i64 3
  %v = load i32, ptr %e
  ret i32 %v
}

; CHECK-LABEL: st:
; CHECK-NOT: flat_{{.*}} offset:12
define void @st(ptr %p, i64 %i) {
  %base = getelementptr i32, ptr %p, i64 %i
  %e = getelementptr i32, ptr %base, i64 3
  store i32 1, ptr %e
  ret void
}

; CHECK-LABEL: rmw:
; CHECK-NOT: flat_{{.*}} offset:12
define i32 @rmw(ptr %p, i64 %i) {
  %base = getelementptr i32, ptr %p, i64 %i
  %e = getelementptr i32, ptr %base, i64 3
  %v = atomicrmw add ptr %e, i32 1 monotonic
  ret i32 %v
}

; CHECK-LABEL: inb2:
; CHECK-NOT: flat_{{.*}} offset:12
define i32 @inb2(ptr %p, i64 %i) {
  %k = add nsw i64 %i, 3
  %e = getelementptr inbounds i32, ptr %p, i64 %k
  %v = load i32, ptr %e
  ret i32 %v
}

; These two are in one object.
; CHECK-LABEL: inside:
; CHECK: flat_{{.*}} offset:12
define i32 @inside(ptr %p) {
  %e = getelementptr inbounds i32, ptr %p, i64 3
  %v = load i32, ptr %e
  ret i32 %v
}
