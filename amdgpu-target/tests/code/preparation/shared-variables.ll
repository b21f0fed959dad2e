; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

@a = internal addrspace(3) global [4 x i32] poison
@b = internal addrspace(3) global [8 x i32] poison
@both = internal addrspace(3) global i64 poison
@own = internal addrspace(3) global i32 poison

; CHECK-LABEL: {{^}}uses_a:
; CHECK: ds_write_b32 {{.*}} offset:8{{$}}
define void @uses_a() {
  store volatile i32 1, ptr addrspace(3) @a
  store volatile i64 1, ptr addrspace(3) @both
  ret void
}

; No kernel reaches both `@a` and `@b`. An optimizer takes the longer one to be aligned to 16.
; CHECK-LABEL: {{^}}uses_b:
; CHECK: ds_write_b32 {{.*}} offset:16{{$}}
define void @uses_b() {
  store volatile i32 1, ptr addrspace(3) @b
  store volatile i64 1, ptr addrspace(3) @both
  ret void
}

; CHECK-LABEL: {{^}}direct:
; CHECK: ds_write_b32 {{.*}} offset:24{{$}}
; CHECK: .amdhsa_group_segment_fixed_size 28
define amdgpu_kernel void @direct() {
  store volatile i32 1, ptr addrspace(3) @own
  call void @uses_a()
  ret void
}

@table.used = addrspace(1) global ptr @uses_b

; CHECK-LABEL: {{^}}indirect:
; CHECK: .amdhsa_group_segment_fixed_size 48
define amdgpu_kernel void @indirect(ptr %function) {
  call void %function()
  ret void
}
