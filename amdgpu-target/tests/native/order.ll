; CPUS: gfx942 gfx1100 gfx1201
target triple = "amdgcn-amd-amdhsa"

declare hidden void @outside()

; So many SGPRs are in use that loads move down to their users, but none past a store that may change what it reads.
; CHECK-LABEL: {{^}}read_then_overwritten:
; CHECK-NOT: global_store
; CHECK: s_load_{{dword|b32}} s
; CHECK: global_store
; CHECK: s_endpgm
define amdgpu_kernel void @read_then_overwritten(ptr addrspace(1) %counter, ptr addrspace(4) %table) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %old = load i32, ptr addrspace(1) %counter
  %all = load <96 x i32>, ptr addrspace(4) %table, align 64
  store i32 12345, ptr addrspace(1) %counter
  %first = insertelement <96 x i32> poison, i32 %lane, i32 0
  %lanes = shufflevector <96 x i32> %first, <96 x i32> poison, <96 x i32> zeroinitializer
  %products = mul <96 x i32> %all, %lanes
  %mixed = call i32 @llvm.vector.reduce.xor.v96i32(<96 x i32> %products)
  %sum = add i32 %mixed, %old
  %place = getelementptr i32, ptr addrspace(1) %counter, i32 %lane
  store i32 %sum, ptr addrspace(1) %place
  ret void
}

; LLVM 22's functions do not save s40 to s47 or s56 to s63.
; CHECK-LABEL: {{^}}across_a_call:
; CHECK: s_swappc_b64
; CHECK-NOT: {{s\[?(4[0-7]|5[6-9]|6[0-3])[]:,]}}
; CHECK: s_endpgm
define amdgpu_kernel void @across_a_call(<16 x i32> %many, ptr addrspace(1) %out) {
  %kept = add <16 x i32> %many, splat (i32 1)
  store volatile <16 x i32> %kept, ptr addrspace(1) %out
  call void @outside()
  %later = mul <16 x i32> %kept, %kept
  store volatile <16 x i32> %later, ptr addrspace(1) %out
  ret void
}

declare hidden void @of_scalars(<16 x i32> inreg, <8 x i32> inreg)

; A jump would have no registers for its address.
; CHECK-LABEL: {{^}}many_scalars:
; CHECK: s_swappc_b64
define void @many_scalars(<16 x i32> inreg %a, <8 x i32> inreg %b) {
  tail call void @of_scalars(<16 x i32> inreg %a, <8 x i32> inreg %b)
  ret void
}
