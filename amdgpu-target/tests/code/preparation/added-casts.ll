; CPUS: gfx803
target triple = "amdgcn-amd-amdhsa"

declare void @print(i32, ...)

; The list of variable arguments is passed by a flat pointer, whose high half is among the hidden arguments.
; CHECK: s_load_dword {{.*}}, 0xc0
; CHECK: .amdhsa_kernarg_size 256
define amdgpu_kernel void @k() "amdgpu-no-implicitarg-ptr" {
  call void (i32, ...) @print(i32 1, i32 7)
  ret void
}
