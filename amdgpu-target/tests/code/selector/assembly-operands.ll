; CPUS: gfx900
target triple = "amdgcn--"

; The output is written before the third operand is read, so that cannot stay in v0.
; CHECK-LABEL: tied_and_early:
; CHECK: v_add_u32 v0, v0, v{{[1-9]}}
define i32 @tied_and_early(i32 %x) {
  %r = call i32 asm "v_mov_b32 $0, 0\0Av_add_u32 $0, $0, $2", "=&{v0},0,v"(i32 %x, i32 %x)
  ret i32 %r
}

; CHECK-LABEL: either_bank:
; CHECK: ; takes v0
define void @either_bank(i32 %x) {
  call void asm sideeffect "; takes $0", "sv"(i32 %x)
  ret void
}
