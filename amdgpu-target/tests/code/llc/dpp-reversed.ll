; CPUS: gfx900 gfx942 gfx1030 gfx1100
; x - dpp(y). The hardware permutes the second source of an integer subrev.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: difference:
; CHECK-NOT: v_subrev{{.*}}_dpp
define i32 @difference(i32 %x, i32 %y) {
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %y, i32 273, i32 15, i32 15, i1 true)
  %r = sub i32 %x, %left
  ret i32 %r
}
