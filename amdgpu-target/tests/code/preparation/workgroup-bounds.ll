; CPUS: gfx900 gfx1100
target triple = "amdgcn-amd-amdhsa"

; No id has the bit of 256, so the sum does not wrap.
; CHECK-LABEL: {{^}}small_workgroup:
; CHECK: global_store{{.*}} offset:1024
define amdgpu_kernel void @small_workgroup(ptr addrspace(1) %p, i32 %group) "amdgpu-flat-work-group-size"="1,256" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = shl i32 %group, 10
  %first = or disjoint i32 %start, %id
  %second = add i32 %first, 256
  %wide = sext i32 %second to i64
  %at = getelementptr float, ptr addrspace(1) %p, i64 %wide
  store float 1.0, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: {{^}}may_carry:
; CHECK-NOT: offset:1024
; CHECK: s_endpgm
define amdgpu_kernel void @may_carry(ptr addrspace(1) %p, i32 %group) "amdgpu-flat-work-group-size"="1,257" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = shl i32 %group, 9
  %first = or disjoint i32 %start, %id
  %second = add i32 %first, 256
  %wide = sext i32 %second to i64
  %at = getelementptr float, ptr addrspace(1) %p, i64 %wide
  store float 1.0, ptr addrspace(1) %at
  ret void
}
