; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

@added = external addrspace(3) global [0 x i32], align 16
@small = internal addrspace(3) global i32 poison
@large = internal addrspace(3) global [9 x i32] poison

; CHECK-LABEL: {{^}}callee:
; CHECK: ds_write_b32 {{.*}} offset:48{{$}}
define void @callee() {
  store volatile i32 1, ptr addrspace(3) @added
  ret void
}

; CHECK-LABEL: {{^}}one:
; CHECK: .amdhsa_group_segment_fixed_size 48
define amdgpu_kernel void @one() {
  store volatile i32 1, ptr addrspace(3) @small
  call void @callee()
  ret void
}

; CHECK-LABEL: {{^}}other:
; CHECK: .amdhsa_group_segment_fixed_size 48
define amdgpu_kernel void @other() {
  store volatile i32 1, ptr addrspace(3) @large
  call void @callee()
  ret void
}
