; CPUS: gfx1100 gfx1201
; MATTR: +wavefrontsize64

@tile = internal addrspace(3) global [64 x float] poison
@table = addrspace(4) constant [2 x i32] [i32 1, i32 2]

@flat = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @table to ptr)
@none = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))

declare void @outside()

define internal void @itself(i32 %n) {
  store volatile i32 %n, ptr addrspace(1) null
  call void @itself(i32 %n)
  store volatile i32 %n, ptr addrspace(1) null
  ret void
}

; GFX1100: table@gotpcrel32@lo+4
; GFX1201: table@gotpcrel32@lo+8
; GFX1100: table@gotpcrel32@hi+12
; GFX1201: table@gotpcrel32@hi+16
; CHECK: .amdhsa_kernel plain
; CHECK-NEXT: .amdhsa_group_segment_fixed_size 256
; CHECK-NEXT: .amdhsa_private_segment_fixed_size 0
; CHECK: .amdhsa_wavefront_size32 0
; CHECK: .amdhsa_uses_dynamic_stack 0
define amdgpu_kernel void @plain(ptr addrspace(1) %out, <2 x ptr> %pointers, i8 %"odd name", i64 %at) {
  %place = getelementptr i32, ptr addrspace(4) @table, i64 %at
  %value = load i32, ptr addrspace(4) %place
  store volatile i32 %value, ptr addrspace(3) @tile
  ret void
}

; CHECK: .amdhsa_kernel recursive
; CHECK: .amdhsa_uses_dynamic_stack 1
define amdgpu_kernel void @recursive() {
  call void @itself(i32 1)
  ret void
}

; CHECK: .amdhsa_kernel open
; CHECK: .amdhsa_next_free_sgpr 106
define amdgpu_kernel void @open() {
  call void @outside()
  ret void
}

; CHECK: .name: pointers
; CHECK-NEXT: .offset: 16
; CHECK-NEXT: .size: 16
; CHECK-NEXT: .value_kind: by_value
; CHECK-NEXT: .name: !str "odd name"
