; CPUS: gfx90a
; PREPARED: no
; global_atomic_add_f32 flushes denormals and fails on fine-grained memory: this needs a loop.
; CHECK-NOT: global_atomic_add_f32
; CHECK: global_atomic_cmpswap
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %p, float %x) {
  %v = atomicrmw fadd ptr addrspace(1) %p, float %x seq_cst, align 4
  ret void
}
