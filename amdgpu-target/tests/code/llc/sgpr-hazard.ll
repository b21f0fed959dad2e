; CPUS: gfx1100 gfx1201
; On gfx12, the vector unit must wait for an SGPR that it has read before and that was written since.
target triple = "amdgcn-amd-amdhsa"

; GFX1100-NOT: s_wait_alu
; CHECK: .LBB0_1:
; GFX1201: v_mul_lo_u32 {{.*}}, [[COUNT:s[0-9]+]]
; GFX1201: s_add_co_i32 [[COUNT]], [[COUNT]], 1
; GFX1201: s_wait_alu 0xfffe
; GFX1201: s_cmp_eq_u32 {{.*}}[[COUNT]]
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %id, %entry ], [ %more, %loop ]
  %product = mul i32 %sum, %i
  %more = xor i32 %product, %id
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %more, ptr addrspace(1) %p
  ret void
}
