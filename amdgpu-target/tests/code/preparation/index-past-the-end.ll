; CPUS: gfx1030

; CHECK-LABEL: {{^}}k:
; CHECK: s_min_u32 {{.*}}, 15
; CHECK: v_movreld_b32
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %i, i32 %n, i32 %x) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <16 x i32>, ptr addrspace(1) %p, i32 %t
  %v = load <16 x i32>, ptr addrspace(1) %q
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%j1, %latch]
  %ok = icmp ult i32 %i, 16
  br i1 %ok, label %then, label %latch
then:
  %w = insertelement <16 x i32> %v, i32 %x, i32 %i
  store volatile <16 x i32> %w, ptr addrspace(1) %q
  br label %latch
latch:
  %j1 = add i32 %j, 1
  %c = icmp ult i32 %j1, %n
  br i1 %c, label %loop, label %exit
exit:
  store volatile i32 %t, ptr addrspace(1) %q
  ret void
}
