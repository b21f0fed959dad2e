; CPUS: gfx803 gfx900 gfx90a gfx1030
target triple = "amdgcn--"

; CHECK-LABEL: pointer_descriptor:
; CHECK: buffer_load_sshort [[V:v[0-9]+]], v0, s[0:3], 0 offen offset:2{{$}}
; CHECK: buffer_store_dword [[V]], v0, s[0:3], 4 idxen{{$}}
define amdgpu_ps void @pointer_descriptor(ptr addrspace(8) inreg %d, i32 %o) {
  %a = add i32 %o, 2
  %v = call i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(ptr addrspace(8) %d, i32 %a, i32 0, i32 0)
  %w = sext i16 %v to i32
  call void @llvm.amdgcn.struct.ptr.buffer.store.i32(i32 %w, ptr addrspace(8) %d, i32 %o, i32 0, i32 4, i32 0)
  ret void
}

; Data of any type moves as dwords, with nothing between the load and the store.
; CHECK-LABEL: any_bytes:
; CHECK: buffer_load_dwordx4 [[V:v\[[0-9:]+\]]]
; CHECK-NEXT: s_waitcnt
; CHECK-NEXT: buffer_store_dwordx4 [[V]]
define amdgpu_ps void @any_bytes(<4 x i32> inreg %d) {
  %v = call <8 x half> @llvm.amdgcn.raw.buffer.load.v8f16(<4 x i32> %d, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.v8f16(<8 x half> %v, <4 x i32> %d, i32 64, i32 0, i32 0)
  ret void
}

; No integer is as wide as this vector.
; CHECK-LABEL: many_bytes:
; CHECK: buffer_store_dwordx4 {{.*}} offset:4080
define amdgpu_ps void @many_bytes(<4 x i32> inreg %d) {
  call void @llvm.amdgcn.raw.buffer.store.v1024i32(<1024 x i32> zeroinitializer, <4 x i32> %d, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: spare_bits:
; CHECK: v_and_b32_e32 [[V:v[0-9]+]], 7, v0
; CHECK: buffer_store_byte [[V]]
define amdgpu_ps void @spare_bits(<4 x i32> inreg %d, i32 %x) {
  %v = trunc i32 %x to i3
  call void @llvm.amdgcn.raw.buffer.store.i3(i3 %v, <4 x i32> %d, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: halves:
; GFX803: buffer_load_format_d16_xyz v[{{[0-9]+:[0-9]+}}]
; GFX803: tbuffer_store_format_d16_xyz v[0:2]
; GFX900: buffer_load_format_d16_xyz v[0:1]
; GFX900: tbuffer_store_format_d16_xyz v[0:1]
define amdgpu_ps void @halves(<4 x i32> inreg %d) {
  %v = call <3 x half> @llvm.amdgcn.raw.buffer.load.format.v3f16(<4 x i32> %d, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.tbuffer.store.v3f16(<3 x half> %v, <4 x i32> %d, i32 0, i32 0, i32 22, i32 0)
  ret void
}

; CHECK-LABEL: compare_and_swap:
; CHECK: buffer_atomic_cmpswap_x2 v[0:3], off, s[0:3], 0 offset:8 glc slc{{$}}
define amdgpu_ps <2 x float> @compare_and_swap(<4 x i32> inreg %d, i64 %new, i64 %expected) {
  %v = call i64 @llvm.amdgcn.raw.buffer.atomic.cmpswap.i64(i64 %new, i64 %expected, <4 x i32> %d, i32 8, i32 0, i32 2)
  %f = bitcast i64 %v to <2 x float>
  ret <2 x float> %f
}

; With glc the old value overwrites the data's register, so the data that lives on is copied first.
; CHECK-LABEL: unused_result_with_glc:
; CHECK: v_mov_b32_e32 [[COPY:v[0-9]+]], v0
; CHECK: buffer_atomic_swap [[COPY]], off, s[0:3], 0 glc{{$}}
define amdgpu_ps float @unused_result_with_glc(<4 x i32> inreg %d, i32 %x) {
  %v = call i32 @llvm.amdgcn.raw.buffer.atomic.swap.i32(i32 %x, <4 x i32> %d, i32 0, i32 0, i32 1)
  %f = bitcast i32 %x to float
  ret float %f
}

; CHECK-LABEL: negative_offset:
; CHECK: v_add_{{.*}}, -16, v0
; CHECK: buffer_load_dword {{.*}} offen{{$}}
define amdgpu_ps float @negative_offset(<4 x i32> inreg %d, i32 %o) {
  %a = sub i32 %o, 16
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 %a, i32 0, i32 0)
  ret float %v
}

; CHECK-LABEL: volatile_bypasses_the_cache:
; CHECK: buffer_load_dword {{.*}} offset:8 glc
define amdgpu_ps float @volatile_bypasses_the_cache(<4 x i32> inreg %d) {
  %b = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %d, i32 8, i32 0, i32 -2147483648)
  ret float %b
}
