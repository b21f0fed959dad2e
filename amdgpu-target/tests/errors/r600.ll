; CPUS: redwod gfx90
define amdgpu_ps void @f(<4 x float> inreg %in) {
  ret void
}
; -----
; CPUS: redwood
; MATTR: +fmaff
define amdgpu_ps void @f(<4 x float> inreg %in) {
  ret void
}
; -----
; CPUS: rv770
; MATTR: +evergreen
define amdgpu_ps void @f(<4 x float> inreg %in) {
  ret void
}
; -----
; CPUS: redwood
target triple = "amdgcn--"
define amdgpu_ps void @f(<4 x float> inreg %in) {
  ret void
}
; -----
; CPUS: redwood
define amdgpu_ps void @f(float %x) {
  ret void
}
; -----
; CPUS: redwood
define amdgpu_ps void @f(<4 x float> inreg %in) {
  call void @llvm.r600.store.swizzle(<4 x float> %in, i32 0, i32 3)
  ret void
}
; -----
; CPUS: redwood
define amdgpu_ps void @f(<4 x float> inreg %in) {
  call void @llvm.r600.store.stream.output(<4 x float> %in, i32 0, i32 4, i32 15)
  ret void
}
; -----
; CPUS: redwood
define amdgpu_ps void @f(<4 x float> inreg %in) {
  %t = call <4 x float> @llvm.r600.tex(<4 x float> %in, i32 0, i32 0, i32 0, i32 0, i32 32, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %t, i32 0, i32 0)
  ret void
}
; -----
; CPUS: rv770
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  store i32 %a, ptr addrspace(1) %p
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  %r = call float @llvm.fma.f32(float %x, float %x, float %x)
  store float %r, ptr addrspace(1) %p
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  %d = load double, ptr addrspace(1) %p
  %r = fadd double %d, %d
  store double %r, ptr addrspace(1) %p
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  %r = atomicrmw add ptr addrspace(1) %p, i32 %a monotonic
  store i32 %r, ptr addrspace(1) %p
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
  store ptr addrspace(3) %q, ptr addrspace(1) %p
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  fence seq_cst
  ret void
}
; -----
; CPUS: redwood
define amdgpu_kernel void @f(ptr addrspace(1) %p, i32 %a, float %x) {
  %s = alloca [200 x i32], addrspace(5)
  ret void
}
; -----
; CPUS: redwood
@g = addrspace(4) constant i32 1
define amdgpu_kernel void @f(ptr addrspace(4) %p, i1 %c) {
  %q = select i1 %c, ptr addrspace(4) %p, ptr addrspace(4) @g
  %r = load i32, ptr addrspace(4) %q
  ret void
}
; -----
; CPUS: cayman
target triple = "r600--"
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %a = call i33 @llvm.r600.read.tgid.z()
  store i33 %a, ptr addrspace(1) %out
  ret void
}
