; CPUS: gfx803 gfx1201
; The user's text stays text in IR, YAML and MIR.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: odd:
; CHECK: ; "quoted" 'too' \ \22 $ &"x", %0 #: café
; CHECK-NEXT: ; ...
; CHECK-NEXT: s_nop 1
; CHECK: ASMEND
define void @odd() {
  call void asm sideeffect "; \22quoted\22 'too' \5C \5C22 $$ &\22x\22, %0 #: caf\C3\A9\0A; ...\0A\09s_nop 1", ""()
  call void asm sideeffect "", ""()
  ret void
}

; A scalar output is uniform, so no lanes are masked.
; CHECK-LABEL: scalar_branch:
; CHECK-NOT: exec
; CHECK: s_cbranch_scc
define void @scalar_branch(ptr addrspace(1) %p) {
  %x = call i32 asm sideeffect "s_mov_b32 $0, ${1:n}", "=s,i"(i32 4)
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %end
then:
  store i32 %x, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
