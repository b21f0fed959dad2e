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
