; CPUS: gfx900
; PREPARED: no
; Of two groups the later wins, so denormals are kept and v_mad_f32, which flushes them, is wrong.
; CHECK-NOT: v_ma{{[cd]}}_f32
target triple = "amdgcn-amd-amdhsa"

define float @f(float %a, float %b, float %c) #0 #1 {
  %p = fmul float %a, %b
  %s = fadd float %p, %c
  ret float %s
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math-f32"="ieee,ieee" }
