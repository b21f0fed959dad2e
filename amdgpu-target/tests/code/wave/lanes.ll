; CPUS: gfx803 gfx900 gfx1030 gfx1100
target triple = "amdgcn--"

; CHECK-LABEL: first_lane:
; CHECK-COUNT-2: v_readfirstlane_b32
define amdgpu_ps i64 @first_lane(i64 %a) {
  %r = call i64 @llvm.amdgcn.readfirstlane.i64(i64 %a)
  ret i64 %r
}

; A negated mask has bits set in the lanes that are off.
; CHECK-LABEL: ballot:
; GFX900: s_and_b64 s[0:1], {{.*}}exec
; GFX1030: s_and_b32 s0, {{.*}}exec_lo
define amdgpu_ps i64 @ballot(i32 %a, i32 %b) {
  %first = icmp eq i32 %a, 0
  %second = icmp eq i32 %b, 0
  %either = or i1 %first, %second
  %neither = xor i1 %either, true
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 %neither)
  ret i64 %r
}

; CHECK-LABEL: neighbour:
; CHECK: v_mov_b32_dpp v0, v1 row_shl:1 row_mask:0xf bank_mask:0x3
define float @neighbour(float %old, float %a) {
  %r = call float @llvm.amdgcn.update.dpp.f32(float %old, float %a, i32 257, i32 15, i32 3, i1 false)
  ret float %r
}

; CHECK-LABEL: kill:
; CHECK: v_cmp
; CHECK: s_and{{(n2|_not1)?}}_b{{32|64}} exec
define amdgpu_ps float @kill(float %a) {
  %stays = fcmp ogt float %a, 0.0
  call void @llvm.amdgcn.kill(i1 %stays)
  ret float %a
}
