; CPUS: gfx600 gfx803 gfx900 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: field:
; CHECK: v_bfe_u32 v0, v0, 5, 7
define i32 @field(i32 %a) {
  %moved = lshr i32 %a, 5
  %r = and i32 %moved, 127
  ret i32 %r
}

; CHECK-LABEL: scalar_field:
; CHECK: s_bfe_i32 s0, s0, 0xc0011
define amdgpu_ps i32 @scalar_field(i32 inreg %a) {
  %top = shl i32 %a, 3
  %r = ashr i32 %top, 20
  ret i32 %r
}

; CHECK-LABEL: no_field:
; CHECK-NOT: v_bfe
define i32 @no_field(i32 %a) {
  %top = shl i32 %a, 20
  %r = ashr i32 %top, 3
  ret i32 %r
}

; CHECK-LABEL: needless_mask:
; CHECK-NOT: v_and
; CHECK: v_lsh{{l|lrev}}_b64
define i64 @needless_mask(i64 %a, i64 %n) {
  %amount = and i64 %n, 63
  %r = shl i64 %a, %amount
  ret i64 %r
}

; CHECK-LABEL: needed_mask:
; CHECK: v_and_b32_e32 v1, 15, v1
define i32 @needed_mask(i32 %a, i32 %n) {
  %amount = and i32 %n, 15
  %r = shl i32 %a, %amount
  ret i32 %r
}

; CHECK-LABEL: long_shift:
; CHECK: v_lshrrev_b32{{.*}} v0, 8, v1
define i64 @long_shift(i64 %a) {
  %r = lshr i64 %a, 40
  ret i64 %r
}

; CHECK-LABEL: leading_zeros:
; CHECK: v_{{ffbh_u32|clz_i32_u32}}
; CHECK: v_min_u32_e32 v0, 32, v0
define i32 @leading_zeros(i32 %a) {
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

; CHECK-LABEL: lane_masks:
; GFX900: s_and_b64 {{vcc|s\[}}
; GFX1030: s_and_b32 {{vcc_lo|s}}
define i32 @lane_masks(i32 %a, i32 %b) {
  %first = icmp ult i32 %a, 7
  %second = icmp sgt i32 %b, 3
  %both = and i1 %first, %second
  %r = select i1 %both, i32 %a, i32 %b
  ret i32 %r
}

; The source is uniform, but in a vector register, so llc moves the extraction there.
; CHECK-LABEL: field_of_a_float:
; CHECK: v_bfe_i32 v0, v0, 17, 12
define amdgpu_ps float @field_of_a_float(double inreg %a) {
  %narrow = fptrunc double %a to float
  %bits = bitcast float %narrow to i32
  %top = shl i32 %bits, 3
  %field = ashr i32 %top, 20
  %r = bitcast i32 %field to float
  ret float %r
}

; 2^64 + 33 leaves 1 when divided by 96.
; CHECK-LABEL: rotation_of_odd_width:
; CHECK: v_lshl{{.*}}, 1
define i32 @rotation_of_odd_width(i96 %a) {
  %wide = call i96 @llvm.fshl.i96(i96 %a, i96 0, i96 18446744073709551649)
  %r = trunc i96 %wide to i32
  ret i32 %r
}

; CHECK-LABEL: variable_rotation_of_odd_width:
define i96 @variable_rotation_of_odd_width(i96 %a, i96 %n) {
  %r = call i96 @llvm.fshl.i96(i96 %a, i96 %a, i96 %n)
  ret i96 %r
}

; The source is uniform, but in vector registers, so a 64-bit OR would be split, and llc would lose the ones.
; CHECK-LABEL: ones_in_a_half:
; CHECK: v_{{(dual_)?}}mov_b32{{(_e32)?}} v{{[0-9]+}}, -1
define amdgpu_kernel void @ones_in_a_half(ptr addrspace(1) %p) {
  %a = load volatile i64, ptr addrspace(1) %p
  %r = or i64 %a, -15
  store i64 %r, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: ones_from_an_extension:
; CHECK: v_{{(dual_)?}}mov_b32{{(_e32)?}} v{{[0-9]+}}, -1
define amdgpu_kernel void @ones_from_an_extension(ptr addrspace(1) %p, i32 %b) {
  %a = load volatile i64, ptr addrspace(1) %p
  %wide = zext i32 %b to i64
  %inverse = xor i64 %wide, -1
  %r = or i64 %inverse, %a
  store i64 %r, ptr addrspace(1) %p
  ret void
}
