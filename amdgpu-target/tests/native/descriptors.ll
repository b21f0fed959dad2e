; CPUS: gfx1100

@table = private addrspace(4) constant [4 x i32] [i32 11, i32 22, i32 33, i32 44]

define void @many_vgprs(ptr addrspace(1) %p) noinline {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <32 x i32>, ptr addrspace(1) %p
  %c = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <32 x i32> %b, ptr addrspace(1) %p
  store volatile <32 x i32> %c, ptr addrspace(1) %p
  ret void
}

define void @recursive(i32 %n) noinline {
  call void @recursive(i32 %n)
  store volatile i32 %n, ptr addrspace(1) null
  ret void
}

$group = comdat any

; CHECK: .weak in_group
; CHECK: v_movreld_b32
define <16 x i32> @in_group(<16 x i32> %v, i32 inreg %i) alignstack(64) comdat($group) {
  %r = insertelement <16 x i32> %v, i32 1, i32 %i
  ret <16 x i32> %r
}

; A cycle does not count what it cannot reach, and the descriptors come before the constants.
; CHECK: .amdhsa_kernel first
; CHECK: .amdhsa_forward_progress 1
; CHECK: .amdhsa_next_free_vgpr 4{{[0-9]$}}
; CHECK: .amdhsa_kernel stray
; CHECK: .amdhsa_enable_private_segment 1
; CHECK: .L.table:
; CHECK: .value_kind: {{.*}}by_value
; CHECK: .value_kind: {{.*}}image
define amdgpu_kernel void @first(i32 %i, ptr addrspace(4) %picture) !kernel_arg_base_type !0 {
  %place = getelementptr [4 x i32], ptr addrspace(4) @table, i32 0, i32 %i
  %n = load i32, ptr addrspace(4) %place
  call void @recursive(i32 %n)
  ret void
}

define amdgpu_kernel void @stray(ptr addrspace(5) %p) {
  store volatile i32 1, ptr addrspace(5) %p
  ret void
}

!0 = !{!"image_number_t", !"image2d_array_t"}
