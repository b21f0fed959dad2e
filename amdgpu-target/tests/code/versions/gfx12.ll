; CPUS: gfx1201
; Intrinsics of LLVM 22 for instructions that llc-19 has, but no intrinsic for.
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: prefetch:
; CHECK: s_prefetch_data s[0:1], 0x0, s2, 0
; CHECK: s_buffer_prefetch_data s[{{.*}}], 0x80, s2, 0
define amdgpu_ps void @prefetch(ptr addrspace(4) inreg %p, i32 inreg %lines, ptr addrspace(8) inreg %buffer) {
  call void @llvm.amdgcn.s.prefetch.data.p4(ptr addrspace(4) %p, i32 %lines)
  call void @llvm.amdgcn.s.buffer.prefetch.data(ptr addrspace(8) %buffer, i32 128, i32 %lines)
  ret void
}

; Each lane gets another old value, though all have the same operands.
; CHECK-LABEL: take_ticket:
; CHECK: buffer_atomic_sub_clamp_u32
; CHECK: {{v_cmpx|saveexec}}
define amdgpu_cs void @take_ticket(<4 x i32> inreg %buffer, ptr addrspace(1) %p) {
  %left = call i32 @llvm.amdgcn.raw.buffer.atomic.sub.clamp.u32.i32(i32 1, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %has_one = icmp ne i32 %left, 0
  br i1 %has_one, label %served, label %end
served:
  store i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: floats_across_lanes:
; CHECK: dpp8:[1,0,0,0,0,0,0,0]
define amdgpu_ps float @floats_across_lanes(float %x) {
  %moved = call float @llvm.amdgcn.mov.dpp8.f32(float %x, i32 1)
  ret float %moved
}
