; CPUS: gfx900 gfx1100
; A uniform value that comes from the vector unit takes its users there, or is read from the first lane.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: shifted_sum_moves:
; CHECK: v_add_f32
; CHECK-NOT: v_readfirstlane
; CHECK: v_lshl_add_u32 v{{[0-9]+}}, v{{[0-9]+}}, 2, s
define amdgpu_kernel void @shifted_sum_moves(ptr addrspace(1) %out, float %a, float %b, i32 %c) {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %shifted = shl i32 %bits, 2
  %result = add i32 %shifted, %c
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: long_chain_stays:
; CHECK: v_add_f32
; CHECK: v_readfirstlane_b32
; CHECK: s_lshl1_add_u32
; CHECK: s_lshl2_add_u32
; CHECK: s_lshl3_add_u32
; CHECK: s_lshl4_add_u32
; CHECK: s_mul_i32
define amdgpu_kernel void @long_chain_stays(ptr addrspace(1) %out, float %a, float %b, i32 %c) {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %s1 = shl i32 %bits, 1
  %a1 = add i32 %s1, %c
  %s2 = shl i32 %a1, 2
  %a2 = add i32 %s2, %c
  %s3 = shl i32 %a2, 3
  %a3 = add i32 %s3, %c
  %s4 = shl i32 %a3, 4
  %a4 = add i32 %s4, %c
  %result = mul i32 %a4, %c
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: no_vector_form:
; CHECK: v_add_f32_e{{32|64}} [[SUM:v[0-9]+]]
; CHECK: v_readfirstlane_b32 [[READ:s[0-9]+]], [[SUM]]
; CHECK: s_absdiff_i32 s{{[0-9]+}}, [[READ]], s
define amdgpu_kernel void @no_vector_form(ptr addrspace(1) %out, float %a, float %b, i32 %c) {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %difference = sub i32 %bits, %c
  %result = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: comparison_moves_with_its_branch:
; CHECK-NOT: v_readfirstlane
; CHECK: v_cmp_{{lt|ge|gt|le}}_i32
; CHECK: s_cbranch_vcc
define amdgpu_kernel void @comparison_moves_with_its_branch(ptr addrspace(1) %out, float %a, float %b, i32 %c) {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  %less = icmp slt i32 %bits, %c
  br i1 %less, label %then, label %end
then:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; CHECK-LABEL: offset_differs:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readfirstlane_b32 [[FIRST:s[0-9]+]], [[OWN:v[0-9]+]]
; CHECK: v_cmp{{x?}}_eq_u32_e{{32|64}} {{.*}}[[FIRST]], [[OWN]]
; CHECK: buffer_load_{{dword|b32}} {{.*}}, [[FIRST]]
; CHECK: s_cbranch_execnz [[LOOP]]
define float @offset_differs(<4 x i32> inreg %buffer, i32 %offset) {
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 %offset, i32 0)
  ret float %value
}

; CHECK-LABEL: sum_of_many_reads:
; CHECK-NOT: v_readfirstlane
define amdgpu_kernel void @sum_of_many_reads(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  %x = load <8 x i32>, ptr addrspace(3) %p
  %r = call i32 @llvm.vector.reduce.smax.v8i32(<8 x i32> %x)
  store i32 %r, ptr addrspace(1) %q
  ret void
}
