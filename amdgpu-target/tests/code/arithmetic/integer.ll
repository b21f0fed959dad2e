; CPUS: gfx600 gfx803 gfx900 gfx1030 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: uniform_stays_scalar:
; CHECK-NOT: v_
; CHECK: s_mul_i32
; CHECK: s_max_i32
; CHECK: s_cselect_b32
define amdgpu_ps i32 @uniform_stays_scalar(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
  %product = mul i32 %a, %b
  %most = call i32 @llvm.smax.i32(i32 %product, i32 %c)
  %below = icmp ult i32 %most, %a
  %r = select i1 %below, i32 %b, i32 %c
  ret i32 %r
}

; CHECK-LABEL: shift_and_add:
; GFX803: v_lshlrev_b32
; GFX900: v_lshl_add_u32 v0, v0, 3, v1
define i32 @shift_and_add(i32 %a, i32 %b) {
  %scaled = shl i32 %a, 3
  %r = add i32 %scaled, %b
  ret i32 %r
}

; CHECK-LABEL: carry:
; CHECK: v_add_{{i32|u32|co_u32}}
; CHECK-NOT: v_cmp
; CHECK: v_cndmask_b32
define i32 @carry(i32 %a, i32 %b) {
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %carry = extractvalue { i32, i1 } %sum, 1
  %r = zext i1 %carry to i32
  ret i32 %r
}

; CHECK-LABEL: wide_multiply_add:
; GFX600: v_mul_hi_i32
; GFX803: v_mad_i64_i32 v[0:1], {{.*}}, v0, v1, v[2:3]
; GFX1100: v_mad_i64_i32 v[0:1], null, v{{[2-9]}}, v{{[2-9]}}, v[2:3]
define i64 @wide_multiply_add(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}

; CHECK-LABEL: saturating:
; GFX600-NOT: clamp
; GFX803-NOT: clamp
; GFX1030: v_add_nc_u32_e64 v0, v0, v1 clamp
define i32 @saturating(i32 %a, i32 %b) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

; CHECK-LABEL: short:
; GFX600: v_min_i32
; GFX803: v_min_i16
; GFX1100: v_min_i16
define i16 @short(i16 %a, i16 %b) {
  %r = call i16 @llvm.smin.i16(i16 %a, i16 %b)
  ret i16 %r
}

; CHECK-LABEL: median:
; CHECK: v_med3_i32 v0, v0, -5, 9
define i32 @median(i32 %a) {
  %low = call i32 @llvm.smax.i32(i32 %a, i32 -5)
  %r = call i32 @llvm.smin.i32(i32 %low, i32 9)
  ret i32 %r
}

; CHECK-LABEL: bounds_that_cross:
; CHECK-NOT: v_med3
define i32 @bounds_that_cross(i32 %a) {
  %low = call i32 @llvm.smax.i32(i32 %a, i32 9)
  %r = call i32 @llvm.smin.i32(i32 %low, i32 -5)
  ret i32 %r
}

; Three scalar sources are too many for any CPU's constant bus.
; CHECK-LABEL: constant_bus:
; CHECK: v_mov_b32
; CHECK: v_alignbit_b32
define amdgpu_ps i32 @constant_bus(i32 inreg %a, i32 inreg %b, i32 inreg %c) {
  %r = call i32 @llvm.fshr.i32(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}
