; CPUS: gfx700 gfx900 gfx1100
target triple = "amdgcn--"

; Inputs that a pixel shader does not read get no register.
; CHECK: .long 165580
; CHECK-NEXT: .long 10
; CHECK-LABEL: skips_inputs:
; CHECK: v_add_f32_e32 v0, v1, v2
define amdgpu_ps float @skips_inputs(<2 x float> %a, <2 x float> %b, float %c, float %d) {
  %y = extractelement <2 x float> %b, i32 1
  %r = fadd float %y, %d
  ret float %r
}

; Integers return in scalar registers and floats in vector ones.
; CHECK-LABEL: returns_both:
; CHECK-DAG: s_mov_b32 s0, s1
; CHECK-DAG: v_readfirstlane_b32 s1, v0
; CHECK-DAG: v_mov_b32_e32 v0, 2.0
define amdgpu_vs { i32, float, i32 } @returns_both(i32 inreg %a, i32 inreg %b, i32 %c) {
  %1 = insertvalue { i32, float, i32 } { i32 poison, float 2.0, i32 poison }, i32 %b, 0
  %2 = insertvalue { i32, float, i32 } %1, i32 %c, 2
  ret { i32, float, i32 } %2
}

; Before gfx8, a half arrives as a float.
; CHECK-LABEL: takes_half:
; GFX700: v_cvt_f16_f32
; GFX900-NOT: v_cvt
; CHECK: {{ds_(write|store)_b16}}
define amdgpu_cs void @takes_half(half %h, ptr addrspace(3) %p) {
  store half %h, ptr addrspace(3) %p
  ret void
}
