; CPUS: gfx600 gfx700 gfx900 gfx1100
target triple = "amdgcn--"

; gfx6 cannot fold an offset into a base that may be negative.
; CHECK-LABEL: offset:
; GFX600: ds_read_b32 v0, v0{{$}}
; GFX700: s_mov_b32 m0, -1
; GFX700: ds_read_b32 v0, v0 offset:65532
; GFX900-NOT: m0
; GFX900: ds_read_b32 v0, v0 offset:65532
define amdgpu_ps float @offset(ptr addrspace(3) %p) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 65532
  %r = load float, ptr addrspace(3) %at
  ret float %r
}

; CHECK-LABEL: half_aligned:
; GFX700: ds_write2_b64 v0, v[1:2], v[3:4] offset0:2 offset1:3
define amdgpu_ps void @half_aligned(ptr addrspace(3) %p, <4 x float> %x) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 16
  store volatile <4 x float> %x, ptr addrspace(3) %at, align 8
  ret void
}

; CHECK-LABEL: high_half:
; GFX900: ds_read_u16_d16_hi v1, v0
; GFX900: ds_write_b16_d16_hi v0, v2
define <2 x i16> @high_half(ptr addrspace(3) %p, <2 x i16> %into, <2 x i16> %from) {
  %loaded = load i16, ptr addrspace(3) %p
  %r = insertelement <2 x i16> %into, i16 %loaded, i32 1
  %high = extractelement <2 x i16> %from, i32 1
  store i16 %high, ptr addrspace(3) %p
  ret <2 x i16> %r
}

; CHECK-LABEL: append:
; GFX900: s_mov_b32 m0, s0
; GFX900: ds_append v0 offset:16
define amdgpu_ps float @append(ptr addrspace(3) inreg %p) {
  %at = getelementptr i8, ptr addrspace(3) %p, i32 16
  %old = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %at, i1 false)
  %r = bitcast i32 %old to float
  ret float %r
}

; CHECK-LABEL: greatest_alignment:
; CHECK: ds_{{read|load}}_b64
define amdgpu_ps <2 x float> @greatest_alignment(ptr addrspace(3) %p) {
  %r = load <2 x float>, ptr addrspace(3) %p, align 2147483648
  ret <2 x float> %r
}
