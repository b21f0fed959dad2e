; CPUS: gfx900 gfx1100
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: from_a_lane:
; CHECK: v_readfirstlane_b32 m0, v0
define void @from_a_lane(i32 %x) {
  call void @llvm.write_register.i32(metadata !{!"m0"}, i32 %x)
  ret void
}

; CHECK-LABEL: mask:
; CHECK: s_mov_b64 exec,
; CHECK: m0
define i32 @mask(i64 inreg %x) {
  call void @llvm.write_register.i64(metadata !{!"exec"}, i64 %x)
  %r = call i32 @llvm.read_volatile_register.i32(metadata !{!"m0"})
  ret i32 %r
}
