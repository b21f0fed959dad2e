; CPUS: gfx1100 gfx1201

; CHECK-LABEL: {{^}}both_ways:
; CHECK: v_cmp_gt_u32_e32 vcc_lo, 7, v2
; CHECK: s_and_saveexec_b32 [[ALL:s[0-9]+]], vcc_lo
; CHECK-NEXT: s_cbranch_execz
; CHECK: global_load_b32
; CHECK: s_and_not1_saveexec_b32 [[DONE:s[0-9]+]], [[ALL]]
; CHECK: global_store_b32
; CHECK: s_or_b32 exec_lo, exec_lo, [[DONE]]
define i32 @both_ways(ptr addrspace(1) %p, i32 %x) {
entry:
  %low = icmp ult i32 %x, 7
  br i1 %low, label %then, label %else
then:
  %a = load volatile i32, ptr addrspace(1) %p
  br label %end
else:
  %b = mul i32 %x, %x
  store volatile i32 %b, ptr addrspace(1) %p
  br label %end
end:
  %r = phi i32 [%a, %then], [%b, %else]
  ret i32 %r
}

; CHECK-LABEL: {{^}}short_block:
; CHECK: s_and_saveexec_b32 [[ALL:s[0-9]+]]
; CHECK-NOT: s_cbranch
; CHECK: s_mov_b32 exec_lo, [[ALL]]
define float @short_block(float %x, float %y) {
entry:
  %low = fcmp olt float %x, 1.0
  br i1 %low, label %then, label %end, !prof !0
then:
  %a = call float @llvm.amdgcn.rcp.f32(float %y)
  %b = call float @llvm.amdgcn.sin.f32(float %a)
  br label %end
end:
  %r = phi float [%b, %then], [%x, %entry]
  ret float %r
}

; CHECK-LABEL: {{^}}lanes_leave:
; CHECK: v_mul_lo_u32 v{{[0-9]+}}, v1, 0x3039
; CHECK: .LBB
; CHECK: v_mov_b32_e32 [[LAST:v[0-9]+]], s
; CHECK: s_and_not1_b32 exec_lo, exec_lo, [[LEFT:s[0-9]+]]
; CHECK: s_or_b32 exec_lo, exec_lo, [[LEFT]]
; CHECK: v_mov_b32_e32 v0, [[LAST]]
define i32 @lanes_leave(ptr addrspace(3) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %scaled = mul i32 %n, 12345
  store volatile i32 %scaled, ptr addrspace(3) %p
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i32 %i
}

; CHECK-LABEL: {{^}}each_descriptor:
; CHECK: s_mov_b32 [[ALL:s[0-9]+]], exec_lo
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-COUNT-4: v_readfirstlane_b32
; CHECK: s_and_saveexec_b32 [[LEFT:s[0-9]+]]
; CHECK: buffer_load_b32
; CHECK: s_xor_b32 exec_lo, exec_lo, [[LEFT]]
; CHECK: s_cbranch_execnz [[LOOP]]
; CHECK: s_mov_b32 exec_lo, [[ALL]]
define float @each_descriptor(ptr addrspace(8) %buffer) {
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  ret float %r
}

!0 = !{!"branch_weights", i32 1, i32 1}
