; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"

@free = internal addrspace(3) global i32 poison
@placed = internal addrspace(3) global i32 poison, !absolute_symbol !0

; CHECK: ds_write_b32 {{.*}} offset:4{{$}}
; CHECK: .amdhsa_group_segment_fixed_size 8
define amdgpu_kernel void @k() {
  store volatile i32 1, ptr addrspace(3) @free
  store volatile i32 2, ptr addrspace(3) @placed
  ret void
}

; CHECK: .amdhsa_group_segment_fixed_size 4
define amdgpu_kernel void @without_placed() {
  store volatile i32 1, ptr addrspace(3) @alone
  ret void
}

@alone = internal addrspace(3) global i32 poison

!0 = !{i32 0, i32 1}
