; CPUS: gfx900
; Every reader of a `freeze` sees one value, so its undefined lanes become zeros.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}same_block:
; CHECK: v_mov_b32_e32 v1, 0
define <2 x i32> @same_block(i32 %x) {
  %v = insertelement <2 x i32> poison, i32 %x, i32 0
  %f = freeze <2 x i32> %v
  ret <2 x i32> %f
}

; CHECK-LABEL: {{^}}other_block:
; CHECK-DAG: v_mov_b32_e32 v1, 0
; CHECK-DAG: v_mov_b32_e32 v2, {{0|v1}}
define <3 x i32> @other_block(i32 %x) {
  %overflow = shl i32 %x, 40
  %v = insertelement <3 x i32> undef, i32 %x, i32 0
  %w = insertelement <3 x i32> %v, i32 %overflow, i32 1
  br label %next
next:
  %f = freeze <3 x i32> %w
  ret <3 x i32> %f
}
