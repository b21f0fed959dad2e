; CPUS: gfx900
target triple = "amdgcn--"

; CHECK: s_mov_b32 s0, "my offset"@abs32@lo
define amdgpu_ps i32 @main() {
  %offset = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
  ret i32 %offset
}

!0 = !{!"my offset"}
