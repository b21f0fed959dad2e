; CPUS: gfx600 gfx700 gfx803 gfx900 gfx1030 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: small_offset:
; GFX600: buffer_load_dword v0, v[0:1], s[{{.*}}], 0 addr64 offset:16
; GFX803: flat_load_dword v0, v[0:1]{{$}}
; GFX900: global_load_dword v0, v[0:1], off offset:16
define amdgpu_ps float @small_offset(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 16
  %r = load float, ptr addrspace(1) %at
  ret float %r
}

; CHECK-LABEL: large_offset:
; GFX900: 0x1000
; GFX900: offset:2052
; GFX1030: 0x1800
; GFX1030: offset:4{{$}}
; GFX1200: offset:6148
define amdgpu_ps float @large_offset(ptr addrspace(1) %p) {
  %at = getelementptr i8, ptr addrspace(1) %p, i64 6148
  %r = load float, ptr addrspace(1) %at
  ret float %r
}

; CHECK-LABEL: scalar_base:
; GFX900: global_store_dword v0, v1, s[0:1] offset:-8
define amdgpu_ps void @scalar_base(ptr addrspace(1) inreg %p, i32 %i, float %x) {
  %wide = zext i32 %i to i64
  %element = getelementptr i8, ptr addrspace(1) %p, i64 %wide
  %at = getelementptr i8, ptr addrspace(1) %element, i64 -8
  store float %x, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: three_dwords:
; GFX600: buffer_load_dwordx2
; GFX700: buffer_load_dwordx3
define amdgpu_ps <3 x float> @three_dwords(ptr addrspace(1) %p) {
  %r = load <3 x float>, ptr addrspace(1) %p, align 4
  ret <3 x float> %r
}

; CHECK-LABEL: unaligned:
; CHECK-COUNT-2: load_{{ushort|u16|short_d16_hi|d16_hi_b16}}
define amdgpu_ps float @unaligned(ptr addrspace(1) %p) {
  %r = load float, ptr addrspace(1) %p, align 2
  ret float %r
}

; CHECK-LABEL: constant:
; GFX600: s_load_dword s0, s[0:1], s{{[0-9]}}
; GFX700: s_load_dword s0, s[0:1], 0x400
; GFX803: s_load_dword s0, s[0:1], 0x1000
define amdgpu_ps float @constant(ptr addrspace(4) inreg %p) {
  %at = getelementptr i8, ptr addrspace(4) %p, i64 4096
  %r = load float, ptr addrspace(4) %at
  ret float %r
}

; The scalar cache would miss the store.
; CHECK-LABEL: clobbered:
; CHECK: store_{{dword|b32}}
; CHECK: {{buffer|flat|global}}_load_{{dword|b32}}
define amdgpu_ps float @clobbered(ptr addrspace(1) inreg %p, ptr addrspace(1) inreg %q) {
  store i32 1, ptr addrspace(1) %q
  %r = load float, ptr addrspace(1) %p
  ret float %r
}

; CHECK-LABEL: short_pointer:
; CHECK: s_movk_i32 s1, 0x1234
; CHECK: s_load_{{dword|b32}} s0, s[0:1]
define amdgpu_ps float @short_pointer(ptr addrspace(6) inreg %p) "amdgpu-32bit-address-high-bits"="0x1234" {
  %r = load float, ptr addrspace(6) %p
  ret float %r
}
