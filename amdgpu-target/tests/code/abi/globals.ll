; CPUS: gfx900 gfx1030
target triple = "amdgcn--"

@outside = external addrspace(1) global i32
@inside = internal addrspace(1) global [4 x i32] zeroinitializer

; CHECK-LABEL: through_the_offset_table:
; CHECK: outside@gotpcrel32@lo+4
; CHECK: s_load_dwordx2
; CHECK: global_store_dword
define amdgpu_cs void @through_the_offset_table(i32 %x) {
  store i32 %x, ptr addrspace(1) @outside
  ret void
}

; CHECK-LABEL: relative:
; CHECK: inside@rel32@lo+4
; CHECK: global_store_dword {{.*}} offset:8{{$}}
define amdgpu_cs void @relative(i32 %x) {
  store i32 %x, ptr addrspace(1) getelementptr ([4 x i32], ptr addrspace(1) @inside, i32 0, i32 2)
  ret void
}
