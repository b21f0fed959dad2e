; CPUS: gfx1100 gfx1201
; MATTR: +wavefrontsize64

; CHECK-LABEL: {{^}}whole_wave:
; CHECK: scratch_store_b64 off, v[32:33], s32
; CHECK: s_mov_b64 exec, -1
; CHECK: s_mov_b64 exec, s[102:103]
; CHECK: v_mov_b32_e32 v32, v0
; CHECK: s_mov_b64 exec, -1
; CHECK: v_mov_b32_dpp v33, v32 row_shr:1
; CHECK: v_add_nc_u32_e32 [[SUM:v3[0-9]]], v32, v33
; CHECK: s_mov_b64 exec, s[102:103]
; CHECK: v_mov_b32_e32 v0, [[SUM]]
define i32 @whole_wave(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %moved
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  ret i32 %r
}

; CHECK-LABEL: {{^}}reduce:
; CHECK: s_ctz_i32_b64 [[LANE:s[0-9]+]]
; CHECK: v_readlane_b32 s{{[0-9]+}}, v0, [[LANE]]
; CHECK: s_max_u32
; CHECK: s_bitset0_b64 s[{{.*}}], [[LANE]]
define i32 @reduce(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %x, i32 1)
  ret i32 %r
}

; CHECK-LABEL: {{^}}indexed:
; CHECK: m0, s0
; CHECK: v_movrels_b32_e32 v0, v0
define i32 @indexed(<32 x i32> %all, i32 inreg %at) {
  %r = extractelement <32 x i32> %all, i32 %at
  ret i32 %r
}

; CHECK-LABEL: {{^}}status:
; CHECK: v_mov_b32_e32 v[[FIRST:[0-9]+]], 0
; CHECK: v_mov_b32_e32 v[[LAST:[0-9]+]], 0
; CHECK: image_load v[[[FIRST]]:[[LAST]]], v0, {{.*}} tfe
define { float, i32 } @status(<8 x i32> inreg %image, i32 %x) {
  %r = call { float, i32 } @llvm.amdgcn.image.load.1d.sl_f32i32s.i32(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  ret { float, i32 } %r
}

; CHECK-LABEL: {{^}}trap:
; CHECK: s_trap 2
define amdgpu_kernel void @trap() {
  call void @llvm.trap()
  unreachable
}

; A read of another SGPR does not end the hazard on a mask.
; CHECK-LABEL: {{^}}mask_written_again:
; CHECK: v_cndmask_b32
; CHECK: v_cmp_{{.*}} vcc, s
; GFX1100-NEXT: s_waitcnt_depctr 0xfffd
define amdgpu_kernel void @mask_written_again(ptr addrspace(1) %p, i32 %n) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %lane, 9
  %x = select i1 %low, i32 %lane, i32 7
  %below = icmp ult i32 %x, %n
  %y = select i1 %below, i32 %lane, i32 3
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; The second half of the wave still reads s0. The caller may soon read the result and an older VGPR.
; CHECK-LABEL: {{^}}mask_beside_source:
; CHECK-NOT: v_cmp_{{.*}} s[0:1], {{.*}}s0
; CHECK: v_cndmask_b32
; GFX1100-NEXT: s_waitcnt_depctr 0xfff
; CHECK-NEXT: s_setpc_b64
define i32 @mask_beside_source(i32 inreg %n, i32 inreg %unused, i32 inreg %m, i32 %t) {
  %a = icmp ult i32 %t, %m
  %b = icmp ugt i32 %t, %n
  %c = and i1 %a, %b
  %v = select i1 %c, i32 %t, i32 7
  ret i32 %v
}
