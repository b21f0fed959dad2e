; CPUS: gfx900 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: uniform_shift_in_sum:
; CHECK: v_lshl_add_u32 v0, s{{[0-9]+}}, 3, v0
define i32 @uniform_shift_in_sum(i32 inreg %a, i32 %b) {
  %s = shl i32 %a, 3
  %r = add i32 %s, %b
  ret i32 %r
}

; CHECK-LABEL: uniform_shift_in_or:
; CHECK: v_lshl_or_b32 v0, s{{[0-9]+}}, 3, v0
define i32 @uniform_shift_in_or(i32 inreg %a, i32 %b) {
  %s = shl i32 %a, 3
  %r = or i32 %s, %b
  ret i32 %r
}

; CHECK-LABEL: product_and_sum:
; CHECK: _u64_u32
; CHECK-NOT: v_add
define i32 @product_and_sum(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %r = add i32 %p, %c
  ret i32 %r
}

; CHECK-LABEL: product_and_constant:
; CHECK: _u64_u32 {{.*}}, -7
define i32 @product_and_constant(i32 %a, i32 %b) {
  %p = mul i32 %a, %b
  %r = add i32 %p, -7
  ret i32 %r
}

; CHECK-LABEL: wide_product_and_sum:
; CHECK: _u64_u32 {{.*}}, v[4:5]
; CHECK-NOT: v_add_co
define i64 @wide_product_and_sum(i64 %a, i64 %b, i64 %c) {
  %p = mul i64 %a, %b
  %r = add i64 %p, %c
  ret i64 %r
}

; CHECK-LABEL: wide_uniform_product:
; GFX1200: s_mul_u64
define i64 @wide_uniform_product(i64 inreg %a, i64 inreg %b) {
  %r = mul i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: wide_uniform_count:
; CHECK: s_bcnt1_i32_b64
define i64 @wide_uniform_count(ptr addrspace(4) inreg %p) {
  %a = load i64, ptr addrspace(4) %p
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}

; CHECK-LABEL: wide_uniform_search:
; CHECK: s_{{ff1|ctz}}_i32_b64
define i64 @wide_uniform_search(ptr addrspace(4) inreg %p) {
  %a = load i64, ptr addrspace(4) %p
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 true)
  ret i64 %r
}

; CHECK-LABEL: extended_by_shifts:
; CHECK-NOT: v_lshl
; CHECK: _i64_i32
define i64 @extended_by_shifts(i64 %a, i32 %b) {
  %s = shl i64 %a, 32
  %x = ashr i64 %s, 32
  %y = sext i32 %b to i64
  %r = mul i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: shifted_there_and_back:
; CHECK: v_lshrrev_b32_e32 v0, 8, v0
; CHECK-NEXT: s_setpc
define i32 @shifted_there_and_back(i32 %a) {
  %x = lshr i32 %a, 8
  %s = shl i32 %x, 3
  %r = lshr i32 %s, 3
  ret i32 %r
}

; CHECK-LABEL: constants_around_a_difference:
; CHECK: v_sub_{{.*}} v0, 14, v0
; CHECK-NEXT: s_setpc
define i32 @constants_around_a_difference(i32 %a) {
  %x = add i32 %a, 3
  %d = sub i32 12, %x
  %r = add i32 %d, 5
  ret i32 %r
}

; CHECK-LABEL: wide_sign:
; CHECK: v_lshrrev_b32_e32 v0, 31, v1
define i32 @wide_sign(i64 %a) {
  %c = icmp slt i64 %a, 0
  %r = zext i1 %c to i32
  ret i32 %r
}

; CHECK-LABEL: limit_by_sign:
; CHECK: v_ashrrev_i32
; CHECK: v_xor_b32_e32 v0, 0x7f, v0
define i32 @limit_by_sign(i32 %a) {
  %c = icmp sgt i32 %a, -1
  %r = select i1 %c, i32 127, i32 -128
  ret i32 %r
}

; CHECK-LABEL: rotation:
; CHECK: v_alignbit_b32 v0, v0, v0, v1
define i32 @rotation(i32 %a, i32 %n) {
  %m = sub i32 32, %n
  %x = lshr i32 %a, %n
  %y = shl i32 %a, %m
  %r = or i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: maximum_of_minimum:
; CHECK: v_med3_i32 v0, v0, -3, 9
define i32 @maximum_of_minimum(i32 %a) {
  %x = call i32 @llvm.smin.i32(i32 %a, i32 9)
  %r = call i32 @llvm.smax.i32(i32 %x, i32 -3)
  ret i32 %r
}

; CHECK-LABEL: both_below:
; CHECK: v_max_u32
; CHECK: v_cmp_lt_u32
; CHECK-NOT: v_cmp
define i1 @both_below(i32 %a, i32 %b, i32 %n) {
  %x = icmp ult i32 %a, %n
  %y = icmp ult i32 %b, %n
  %r = and i1 %x, %y
  ret i1 %r
}

; CHECK-LABEL: short_dividend:
; CHECK: v_rcp_iflag_f32
; CHECK-NOT: v_rcp
define i64 @short_dividend(i32 %a, i64 %d) {
  %n = sext i32 %a to i64
  %r = sdiv i64 %n, %d
  ret i64 %r
}

; CHECK-LABEL: variable_bit:
; CHECK: v_lshrrev_b32_e32 v0, v1, v0
define i1 @variable_bit(i32 %a, i32 %i) {
  %v = bitcast i32 %a to <32 x i1>
  %r = extractelement <32 x i1> %v, i32 %i
  ret i1 %r
}

; CHECK-LABEL: variable_byte:
; CHECK-NOT: v_cndmask
; CHECK: v_lshrrev_b32
; CHECK-NOT: v_cndmask
define i8 @variable_byte(i32 %a, i32 %i) {
  %v = bitcast i32 %a to <4 x i8>
  %r = extractelement <4 x i8> %v, i32 %i
  ret i8 %r
}

; CHECK-LABEL: choice_of_extended_lanes:
; CHECK: v_cndmask_b32
; CHECK-NEXT: s_setpc
define i32 @choice_of_extended_lanes(i32 %a, i32 %b, i1 %c) {
  %x = bitcast i32 %a to <4 x i8>
  %y = bitcast i32 %b to <4 x i8>
  %p = zext <4 x i8> %x to <4 x i32>
  %q = zext <4 x i8> %y to <4 x i32>
  %s = select i1 %c, <4 x i32> %p, <4 x i32> %q
  %t = trunc <4 x i32> %s to <4 x i8>
  %r = bitcast <4 x i8> %t to i32
  ret i32 %r
}

; CHECK-LABEL: choice_of_undefined:
; CHECK-NOT: v_cndmask
define i32 @choice_of_undefined(i32 %a, i1 %c) {
  %r = select i1 %c, i32 %a, i32 undef
  ret i32 %r
}

; CHECK-LABEL: field_at_any_place:
; CHECK: v_bfe_u32 v0, v0, v1, 4
define i32 @field_at_any_place(i32 %a, i32 %place) {
  %moved = lshr i32 %a, %place
  %r = and i32 %moved, 15
  ret i32 %r
}

; CHECK-LABEL: low_half_of_an_index:
; CHECK-NOT: s_mul_hi
; CHECK: s_setpc
define i64 @low_half_of_an_index(i64 inreg %row, i64 inreg %pitch, i64 %column, i64 inreg %step) {
  %rows = mul i64 %row, %pitch
  %columns = mul i64 %column, %step
  %sum = add i64 %rows, %columns
  %r = and i64 %sum, 4294967295
  ret i64 %r
}
