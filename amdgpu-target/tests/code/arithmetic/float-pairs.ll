; CPUS: gfx90a gfx942
target triple = "amdgcn--"

; CHECK-LABEL: swapped_and_negated:
; CHECK: v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]
define <2 x float> @swapped_and_negated(<2 x float> %a, ptr addrspace(1) %p) {
  %b = load <2 x float>, ptr addrspace(1) %p
  %swapped = shufflevector <2 x float> %b, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %negated = fneg <2 x float> %swapped
  %r = fmul <2 x float> %a, %negated
  ret <2 x float> %r
}

; CHECK-LABEL: one_lane_for_all:
; CHECK-COUNT-2: v_pk_fma_f32 {{.*}} op_sel:[0,1,0]{{$}}
define <4 x float> @one_lane_for_all(<4 x float> %sum, <4 x float> %a, ptr addrspace(1) %p) {
  %b = load volatile <4 x float>, ptr addrspace(1) %p
  %last = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 3, i32 3, i32 3, i32 3>
  %product = fmul contract <4 x float> %a, %last
  %r = fadd contract <4 x float> %product, %sum
  ret <4 x float> %r
}

; CHECK-LABEL: inline_constant:
; CHECK: v_pk_add_f32 v[0:1], v[0:1], 2.0 op_sel_hi:[1,0] neg_lo:[0,1] neg_hi:[0,1]
define <2 x float> @inline_constant(<2 x float> %a) {
  %r = fsub <2 x float> %a, <float 2.0, float 2.0>
  ret <2 x float> %r
}

; CHECK-LABEL: unlike_constants:
; CHECK: v_pk_add_f32 v[0:1], v[0:1], s[{{[0-9:]+}}]{{$}}
define <2 x float> @unlike_constants(<2 x float> %a) {
  %r = fadd <2 x float> %a, <float 1.0, float 0.0>
  ret <2 x float> %r
}

; GFX942-LABEL: scaled_index:
; GFX942: v_lshl_add_u64 v[0:1], v[2:3], 4, v[0:1]
; GFX942: v_lshlrev_b64 v[2:3], 5, v[2:3]
define ptr @scaled_index(ptr %p, i64 %i) {
  %r = getelementptr [16 x i8], ptr %p, i64 %i
  ret ptr %r
}
define ptr @scaled_too_far(ptr %p, i64 %i) {
  %r = getelementptr [32 x i8], ptr %p, i64 %i
  ret ptr %r
}
