; CPUS: gfx803 gfx900 gfx1100 gfx1200
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: barrier:
; GFX900: s_barrier
; GFX1200: s_barrier_signal -1
; GFX1200: s_barrier_wait -1
define amdgpu_kernel void @barrier() {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; CHECK-LABEL: trap:
; GFX803: s_load_dwordx2 s[0:1], {{.*}}, 0xc8
; CHECK: s_trap 2
; GFX1100: s_sethalt 5
define amdgpu_kernel void @trap() {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: message:
; CHECK: s_mov_b32 m0, 7
; CHECK: s_sendmsg sendmsg(MSG_INTERRUPT)
define amdgpu_kernel void @message() {
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 7)
  ret void
}
