; CPUS: gfx1100 gfx1200

; A wave of 32 lanes has no other half, so each lane keeps its value.
; CHECK-LABEL: {{^}}f:
; CHECK-NOT: v_permlane64
; CHECK: s_setpc_b64
define i64 @f(i32 %other, i64 %x) {
  %r = call i64 @llvm.amdgcn.permlane64.i64(i64 %x)
  ret i64 %r
}
