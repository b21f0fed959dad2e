; CPUS: gfx1100
target triple = "amdgcn-amd-amdhsa"

; The flat sum does not wrap, but the private one may: `%s` can be -8. A negative base takes no offset.
; CHECK-NOT: offset:16
; CHECK: scratch_load_b32 v0, v0, off{{$}}
define i32 @f(ptr addrspace(5) %p, i64 %i, i1 %c) {
  %flat = addrspacecast ptr addrspace(5) %p to ptr
  %moved = getelementptr i8, ptr %flat, i64 %i
  %s = select i1 %c, ptr %moved, ptr %flat
  %address = getelementptr nuw i8, ptr %s, i64 16
  %v = load i32, ptr %address
  ret i32 %v
}
