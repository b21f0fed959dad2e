; CPUS: gfx942
; Triton is built on a snapshot after LLVM 22, with other triples and literals.
target triple = "amdgpu9.42-amd-amdhsa"

; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx942"
define amdgpu_kernel void @k() "uniform-work-group-size" { ret void }

; CHECK-LABEL: floats:
; CHECK-NEXT: .long 0x3fb8aa3b
; CHECK-NEXT: .long 0xff800000
; CHECK-NEXT: .long 0xffc00000
; CHECK-NEXT: .long 0x7f800005
; CHECK-NEXT: .long 0x3dcccccd
@floats = addrspace(1) global [5 x float] [float f0x3FB8AA3B, float -inf, float -qnan, float +snan(0x5), float 1.000000e-01]
; CHECK-LABEL: others:
; CHECK-NEXT: .quad 0x7ff0000000000000
; CHECK-NEXT: .short 0x7fff
; CHECK-NEXT: .short 0x2e66
@others = addrspace(1) global { double, bfloat, half } { double +inf, bfloat +nan(0x3F), half 1.000000e-01 }
; CHECK: .uniform_work_group_size: 1
