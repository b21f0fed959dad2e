; CPUS: redwood cayman
target triple = "r600--"

@table = addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

; CHECK-LABEL: vector:
; REDWOOD: STORE_RAW T{{[0-9]+}}.XYZW
; CAYMAN: STORE_DWORD
; CHECK: VTX_READ_128 {{.*}}, 32, #1
define amdgpu_kernel void @vector(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %p = getelementptr i8, ptr addrspace(1) %in, i32 32
  %r = load <4 x float>, ptr addrspace(1) %p
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: pieces:
; CHECK: MEM_RAT MSKOR
; CHECK: VTX_READ_8
; CHECK: BFE_INT
define amdgpu_kernel void @pieces(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %b = load i8, ptr addrspace(1) %in
  %r = sext i8 %b to i16
  store i16 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: two_buffers:
; CHECK-DAG: VTX_READ_32 {{.*}}, #1
; CHECK-DAG: VTX_READ_32 {{.*}}, #2
; CHECK-DAG: table
define amdgpu_kernel void @two_buffers(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %i = load i32, ptr addrspace(4) %in
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %r = load i32, ptr addrspace(4) %p
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: atomic:
; CHECK: MEM_RAT ATOMIC_ADD
; CHECK: LSHR {{.*}}, KC0[2].Y
define amdgpu_kernel void @atomic(ptr addrspace(1) %out, i32 %a) {
  atomicrmw add ptr addrspace(1) %out, i32 %a monotonic
  ret void
}

; CHECK-LABEL: typed:
; CHECK: MEM_RAT STORE_TYPED RAT(1)
define amdgpu_kernel void @typed(<4 x i32> %texel, <4 x i32> %place) {
  call void @llvm.r600.rat.store.typed(<4 x i32> %texel, <4 x i32> %place, i32 1)
  ret void
}
