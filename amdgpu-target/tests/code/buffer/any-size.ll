; CPUS: gfx600 gfx1030
; An access that no instruction has is cut into those that move exactly its bytes.
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: {{^}}seven_bytes:
; CHECK-DAG: buffer_load_dword v{{[0-9]+}}, v0, s[0:3], 0 offen{{$}}
; CHECK-DAG: buffer_load_ushort v{{[0-9]+}}, v0, s[0:3], 0 offen offset:4
; CHECK-DAG: buffer_load_ubyte v{{[0-9]+}}, v0, s[0:3], 0 offen offset:6
; CHECK-DAG: buffer_store_dword v{{[0-9]+}}, off, s[0:3], 0 offset:64
; CHECK-DAG: buffer_store_short{{.*}} offset:68
; CHECK-DAG: buffer_store_byte{{.*}} offset:70
define amdgpu_ps void @seven_bytes(<4 x i32> inreg %d, i32 %offset) {
  %v = call <7 x i8> @llvm.amdgcn.raw.buffer.load.v7i8(<4 x i32> %d, i32 %offset, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.v7i8(<7 x i8> %v, <4 x i32> %d, i32 64, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: {{^}}seven_dwords:
; CHECK-DAG: s_buffer_load_dwordx{{4|8}} {{.*}}, s[0:3], 0x0
; GFX600-DAG: buffer_store_dwordx2 {{.*}} idxen offset:16
; GFX600-DAG: buffer_store_dword {{.*}} idxen offset:24
; GFX1030-DAG: buffer_store_dwordx3 {{.*}} idxen offset:16
define amdgpu_ps void @seven_dwords(<4 x i32> inreg %d, i32 %index) {
  %v = call <7 x float> @llvm.amdgcn.s.buffer.load.v7f32(<4 x i32> %d, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.store.v7f32(<7 x float> %v, <4 x i32> %d, i32 %index, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: {{^}}one_bit:
; CHECK: buffer_load_ubyte
; CHECK: v_and_b32_e32 v0, 1, v0
; CHECK: buffer_store_byte
define amdgpu_ps void @one_bit(<4 x i32> inreg %d, i32 inreg %offset) {
  %v = call i1 @llvm.amdgcn.s.buffer.load.i1(<4 x i32> %d, i32 %offset, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i1(i1 %v, <4 x i32> %d, i32 0, i32 0, i32 0)
  ret void
}
