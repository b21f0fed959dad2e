; CPUS: gfx700 gfx900 gfx1100
target triple = "amdgcn--"

; CHECK-LABEL: read:
; GFX700: buffer_atomic_umax {{.*}} addr64 glc
; GFX900: global_atomic_umax v0, v[0:1], v2, off glc
define i32 @read(ptr addrspace(1) %p, i32 %x) {
  %r = atomicrmw umax ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  ret i32 %r
}

; CHECK-LABEL: unread:
; GFX900: flat_atomic_xor_x2 v[0:1], v[2:3]{{$}}
define void @unread(ptr %p, i64 %x) {
  %old = atomicrmw xor ptr %p, i64 %x syncscope("agent") monotonic, !noalias.addrspace !{i32 5, i32 6}
  ret void
}

; CHECK-LABEL: global_exchange:
; GFX900: v_mov_b32_e32 v4, v2
; GFX900: global_atomic_cmpswap v0, v[0:1], v[3:4], off glc
define i32 @global_exchange(ptr addrspace(1) %p, i32 %expected, i32 %new) {
  %pair = cmpxchg ptr addrspace(1) %p, i32 %expected, i32 %new monotonic monotonic
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

; CHECK-LABEL: local_exchange:
; GFX900: ds_cmpst_rtn_b32 v0, v0, v1, v2
; GFX1100: ds_cmpstore_rtn_b32 v0, v0, v2, v1
define i32 @local_exchange(ptr addrspace(3) %p, i32 %expected, i32 %new) {
  %pair = cmpxchg ptr addrspace(3) %p, i32 %expected, i32 %new monotonic monotonic
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

; CHECK-LABEL: region:
; CHECK: s_mov_b32 m0, 64
; CHECK: ds_add_u32 v{{[0-9]}}, v1 gds
define amdgpu_cs void @region(ptr addrspace(2) %p, i32 %x) "amdgpu-gds-size"="64" {
  %old = atomicrmw add ptr addrspace(2) %p, i32 %x monotonic
  ret void
}

; CHECK-LABEL: fence:
; GFX900: buffer_wbinvl1_vol
; GFX1100: buffer_gl1_inv
define void @fence() {
  fence syncscope("agent") acquire
  ret void
}
