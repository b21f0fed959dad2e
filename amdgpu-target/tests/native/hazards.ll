; CPUS: gfx1100 gfx1150 gfx1201

; CHECK-LABEL: transcendental:
; CHECK: v_rcp_f32
; GFX1100-NEXT: s_waitcnt_depctr 0xfff
; GFX1150-NEXT: s_delay_alu instid0(TRANS32_DEP_1)
; GFX1201-NEXT: s_delay_alu instid0(TRANS32_DEP_1)
; CHECK-NEXT: v_add_f32
define float @transcendental(float %x) {
  %a = call float @llvm.amdgcn.rcp.f32(float %x)
  %b = fadd float %a, 1.0
  ret float %b
}

; The caller's vector instructions may have read any SGPR.
; CHECK-LABEL: written_sgpr:
; CHECK: s_mul_i32
; GFX1201: s_wait_alu 0xfffe
; CHECK: v_xor_b32
define i32 @written_sgpr(i32 inreg %a, i32 %x) {
  %b = mul i32 %a, %a
  %c = xor i32 %x, %b
  ret i32 %c
}

; CHECK-LABEL: indexed_transcendental:
; CHECK: v_exp_f32
; GFX1100: s_waitcnt_depctr 0xfff
; CHECK: v_movrels_b32
define float @indexed_transcendental(<16 x float> %v, i32 inreg %i, float %x) {
  %e = call float @llvm.amdgcn.exp2.f32(float %x)
  %w = insertelement <16 x float> %v, float %e, i32 5
  %r = extractelement <16 x float> %w, i32 %i
  ret float %r
}

; CHECK-LABEL: invalidation_alone:
; CHECK: s_dcache_inv
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: s_load_b32
define i32 @invalidation_alone(ptr addrspace(4) inreg %p) {
  call void @llvm.amdgcn.s.dcache.inv()
  %v = load volatile i32, ptr addrspace(4) %p
  ret i32 %v
}

; One half of a dual issue cannot read both VCC and an SGPR.
; CHECK-LABEL: two_scalars:
; CHECK: v_cndmask_b32_e32 v{{[0-9]+}}, s0
define <2 x float> @two_scalars(float inreg %s, float %a, float %b, float %c, float %d) {
  %k = fcmp olt float %a, %b
  %x = select i1 %k, float %c, float %s
  %y = fadd float %a, %d
  %r = insertelement <2 x float> poison, float %x, i32 0
  %q = insertelement <2 x float> %r, float %y, i32 1
  ret <2 x float> %q
}

; CHECK-LABEL: swapped_halves:
; CHECK: v_dot2_f32_f16
; CHECK-NOT: op_sel
; CHECK: s_setpc_b64
define float @swapped_halves(<2 x half> %a, <2 x half> %b, float %c) {
  %s = shufflevector <2 x half> %a, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %s, <2 x half> %b, float %c, i1 false)
  ret float %r
}
