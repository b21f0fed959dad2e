; CPUS: gfx900 gfx1100
; Typed pointers, constant expressions and intrinsics that LLVM 19 no longer has. llc does not prepare it,
; and so upgrades nothing.
target triple = "amdgcn-amd-amdhsa"

@a = addrspace(1) global i32 0

; CHECK-LABEL: counters:
; CHECK: ds_inc_rtn_u32
; CHECK: global_atomic_dec
; CHECK: ds_add_rtn_f32
; CHECK: v_ldexp_f32
define float @counters(i32 addrspace(3)* %shared, i32 addrspace(1)* %global, float %x) {
  %up = call i32 @llvm.amdgcn.atomic.inc.i32.p3i32(i32 addrspace(3)* %shared, i32 9, i32 2, i32 0, i1 false)
  %down = call i32 @llvm.amdgcn.atomic.dec.i32.p1i32(i32 addrspace(1)* %global, i32 %up, i32 0, i32 0, i1 true)
  %floats = bitcast i32 addrspace(3)* %shared to float addrspace(3)*
  %sum = call float @llvm.amdgcn.ds.fadd.f32(float addrspace(3)* %floats, float %x, i32 0, i32 0, i1 false)
  %scaled = call float @llvm.amdgcn.ldexp.f32(float %sum, i32 %down)
  ret float %scaled
}

; CHECK-LABEL: low_bits:
; CHECK: {{[sv]}}_and_b{{.*}} 48
define i64 @low_bits() {
  ret i64 and (i64 ptrtoint (i32 addrspace(1)* @a to i64), i64 48)
}

; CHECK: .amdhsa_kernel k
; CHECK: amdhsa.version:
; CHECK-NEXT: - 1
; CHECK-NEXT: - 1
define amdgpu_kernel void @k() { ret void }

declare i32 @llvm.amdgcn.atomic.inc.i32.p3i32(i32 addrspace(3)* nocapture, i32, i32, i32, i1) argmemonly
declare i32 @llvm.amdgcn.atomic.dec.i32.p1i32(i32 addrspace(1)* nocapture, i32, i32, i32, i1) argmemonly
declare float @llvm.amdgcn.ds.fadd.f32(float addrspace(3)* nocapture, float, i32, i32, i1) argmemonly
declare float @llvm.amdgcn.ldexp.f32(float, i32) readnone

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdgpu_code_object_version", i32 400}
