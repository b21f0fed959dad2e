; CPUS: gfx1201

; The caller may end with a product, or go on with one.
; CHECK-LABEL: product:
; CHECK: v_nop
; CHECK-NEXT: v_wmma_f16_16x16x16_f16
; CHECK-NEXT: v_nop
; CHECK-NEXT: s_setpc_b64
define <8 x half> @product(<8 x half> %c, <8 x half> %a, <8 x half> %b) {
  %r = call <8 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.v8f16.v8f16(<8 x half> %a, <8 x half> %b, <8 x half> %c, i1 0)
  ret <8 x half> %r
}
