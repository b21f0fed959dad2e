; CPUS: gfx942

; CHECK-LABEL: mask:
; CHECK: v_cmp_
; CHECK-NEXT: s_nop 1
; CHECK-NEXT: v_cndmask_b32
define i32 @mask(i32 %x, i32 %y, i32 %z) {
  %test = icmp ult i32 %x, %y
  %r = select i1 %test, i32 %x, i32 %z
  ret i32 %r
}

; CHECK-LABEL: transcendental:
; CHECK: v_rcp_f32
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: v_add_f32
define float @transcendental(float %x) {
  %a = call float @llvm.amdgcn.rcp.f32(float %x)
  %b = fadd float %a, 1.0
  ret float %b
}

; CHECK-LABEL: scalar_for_memory:
; CHECK: v_readfirstlane_b32
; CHECK-NEXT: s_nop 4
; CHECK-NEXT: buffer_load_dword
define float @scalar_for_memory(ptr addrspace(8) inreg %buffer, i32 %x) {
  %offset = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %r = call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %buffer, i32 0, i32 %offset, i32 0)
  ret float %r
}

; CHECK-LABEL: across_lanes:
; CHECK: v_xor_b32
; CHECK-NEXT: s_nop 1
; CHECK-NEXT: v_mov_b32_dpp
define i32 @across_lanes(i32 %x, i32 %y) {
  %a = xor i32 %x, %y
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %a, i32 %a, i32 1, i32 15, i32 15, i1 false)
  ret i32 %r
}

; A sum goes straight into the next product. The caller knows nothing of the last one.
; CHECK-LABEL: products:
; CHECK: v_mfma_f32_16x16x16_f16
; CHECK-NEXT: v_mfma_f32_16x16x16_f16
; CHECK-NEXT: s_nop 5
; CHECK-NEXT: s_setpc_b64
define <4 x float> @products(<4 x float> %c, <4 x half> %a, <4 x half> %b) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %r = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %b, <4 x half> %a, <4 x float> %d, i32 0, i32 0, i32 0)
  ret <4 x float> %r
}

; CHECK-LABEL: wide_store:
; CHECK: global_store_dwordx4
; CHECK-NEXT: s_nop 1
; CHECK-NEXT: v_mov_b32_e32 v0
define i32 @wide_store(<4 x i32> %data, ptr addrspace(1) %p) {
  store <4 x i32> %data, ptr addrspace(1) %p
  ret i32 7
}

; CHECK-LABEL: replayed:
; CHECK: global_load_dword
; CHECK-NEXT: s_nop 0
; CHECK-NEXT: global_load_dword
define <2 x i32> @replayed(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %low = insertelement <2 x i32> poison, i32 %a, i32 0
  %r = insertelement <2 x i32> %low, i32 %b, i32 1
  ret <2 x i32> %r
}

; CHECK-LABEL: replayed_alone:
; CHECK-NOT: s_buffer_load_dwordx4 s[0:3], s[0:3]
; CHECK: s_buffer_load_dwordx4 s[{{[1-9]}}
define <4 x i32> @replayed_alone(<4 x i32> inreg %buffer) {
  %r = call <4 x i32> @llvm.amdgcn.s.buffer.load.v4i32(<4 x i32> %buffer, i32 4, i32 0)
  ret <4 x i32> %r
}

; The loads leave so few registers that other instructions sink to their readers.
; CHECK-LABEL: two_uses_of_m0:
; CHECK: v_writelane_b32 {{.*}}, m0
; CHECK: s_mov_b32 m0
; CHECK: buffer_load_dword {{.*}} lds
define void @two_uses_of_m0(ptr addrspace(8) inreg %buffer, ptr addrspace(3) inreg %lds, i32 inreg %value,
                            i32 inreg %lane, i32 %old, ptr addrspace(1) %p) {
  %offset = call i32 @llvm.amdgcn.writelane(i32 %value, i32 %lane, i32 %old)
  %early = xor i32 %old, 77
  %a = load <32 x i32>, ptr addrspace(1) %p
  %q = getelementptr <32 x i32>, ptr addrspace(1) %p, i32 1
  %b = load <32 x i32>, ptr addrspace(1) %q
  store <32 x i32> %b, ptr addrspace(1) %p
  store <32 x i32> %a, ptr addrspace(1) %q
  store i32 %old, ptr addrspace(3) null
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %lds, i32 4, i32 %offset,
                                                 i32 0, i32 0, i32 0)
  store i32 %early, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: {{^}}scratch_base:
; CHECK: s_mov_b64 {{.*}}, flat_scratch{{$}}
define i64 @scratch_base() {
  %base = call i64 @llvm.read_register.i64(metadata !{!"flat_scratch"})
  ret i64 %base
}
