; CPUS: redwood cayman
target triple = "r600--"

@shared.words = internal addrspace(3) global [16 x i32] poison

; SQ_LDS_ALLOC, in words.
; CHECK: .long 166120
; CHECK-NEXT: .long 16
; CHECK-LABEL: shared:
; CHECK: LDS_WRITE
; CHECK: GROUP_BARRIER
; CHECK: LDS_ADD_RET
; CHECK: LDS_SHORT_READ_RET
define amdgpu_kernel void @shared(ptr addrspace(1) %out, i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @shared.words, i32 %i
  store atomic i32 %i, ptr addrspace(3) %p monotonic, align 4
  call void @llvm.r600.group.barrier()
  %a = atomicrmw add ptr addrspace(3) @shared.words, i32 1 monotonic
  %s = load i16, ptr addrspace(3) %p
  %b = sext i16 %s to i32
  %r = add i32 %a, %b
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; llc moves this object to local memory, with a copy for each of 64 work-items, and states no size.
; CHECK: .long 166120
; CHECK-NEXT: .long 192
; CHECK-LABEL: promoted:
; CHECK: LDS_WRITE
; CHECK: LDS_READ_RET
define amdgpu_kernel void @promoted(ptr addrspace(1) %out, i32 %i) "amdgpu-flat-work-group-size"="1,64" {
  %s = alloca { i32, [2 x i32] }, addrspace(5)
  %p = getelementptr inbounds i32, ptr addrspace(5) %s, i32 %i
  store i32 4, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %s
  store i32 %r, ptr addrspace(1) %out
  ret void
}
