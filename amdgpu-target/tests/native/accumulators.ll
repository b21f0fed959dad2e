; CPUS: gfx942
; MATTR: -xnack,+sramecc

; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-"

; With its arguments, the sum is more than a function's half of 128 registers.
; CHECK-LABEL: sums:
; CHECK: .LBB
; CHECK-NOT: v_accvgpr
; CHECK: v_mfma_f32_32x32x1_2b_f32 a[0:31], v{{[0-9]+}}, v{{[0-9]+}}, a[0:31]
; CHECK-NOT: v_accvgpr
; CHECK: s_cbranch
; CHECK: v_accvgpr_read_b32
define internal <32 x float> @sums(<24 x float> %kept, float %a, i32 inreg %count, ptr addrspace(1) %p) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <32 x float> [ zeroinitializer, %entry ], [ %r, %loop ]
  %r = call <32 x float> @llvm.amdgcn.mfma.f32.32x32x1f32(float %a, float %a, <32 x float> %sum, i32 0, i32 0, i32 0)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  store <24 x float> %kept, ptr addrspace(1) %p
  ret <32 x float> %r
}

; CHECK-LABEL: spills:
; CHECK-NOT: scratch_
; CHECK: v_accvgpr_write_b32
; CHECK-NOT: scratch_
; CHECK: v_accvgpr_read_b32
; CHECK-NOT: scratch_
; CHECK: s_setpc_b64
define void @spills(ptr addrspace(1) %p) {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <16 x i32> %b, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: .amdhsa_kernel main
; CHECK: .amdhsa_next_free_vgpr [[#ALL:]]
; CHECK: .amdhsa_accum_offset [[#FIRST:]]
; CHECK: .agpr_count: [[#ALL - FIRST]]
define amdgpu_kernel void @main(ptr addrspace(1) %p) {
  %r = call <32 x float> @sums(<24 x float> poison, float 1.0, i32 inreg 5, ptr addrspace(1) %p)
  store <32 x float> %r, ptr addrspace(1) %p
  ret void
}
