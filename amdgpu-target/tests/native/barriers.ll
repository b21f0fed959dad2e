; CPUS: gfx1201
target triple = "amdgcn-amd-amdhsa"

; The answer comes late, and not at all in a workgroup of one wave.
; CHECK-LABEL: {{^}}first:
; CHECK: s_cmp_eq_u32 0, 0
; CHECK-NOT: s_cmp
; CHECK: s_barrier_signal_isfirst -1
; CHECK-NEXT: s_wait_kmcnt 0
; CHECK: s_cselect_b32
define i32 @first(i32 inreg %a, i32 inreg %b) {
  %is_first = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  %r = select i1 %is_first, i32 %a, i32 %b
  ret i32 %r
}
