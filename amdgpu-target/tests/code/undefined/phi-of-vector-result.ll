; CPUS: gfx900 gfx1030
; The vector unit writes the product only in the lanes that compute it, yet all lanes branch on it.
target triple = "amdgcn-amd-amdhsa"

; CHECK: v_mul_f32
; CHECK: v_readfirstlane_b32
; CHECK: s_or_b{{32|64}} exec
define amdgpu_kernel void @k(float %a, ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %some = icmp ugt i32 %id, 7
  br i1 %some, label %then, label %join
then:
  store volatile i32 0, ptr addrspace(1) %out
  %square = fmul float %a, %a
  br label %join
join:
  %p = phi float [ %square, %then ], [ undef, %entry ]
  %f = freeze float %p
  %small = fcmp olt float %f, 1.0
  br i1 %small, label %write, label %end
write:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
