; CPUS: gfx1100

; tinygrad ends an intrinsic's name with the name of its type.
; CHECK: v_sqrt_f32
define float @root(float %x) {
  %r = call afn float @llvm.sqrt.float(float %x)
  ret float %r
}
