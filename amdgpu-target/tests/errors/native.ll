; CPUS: gfx1030 cypress
; BACKEND: native
define amdgpu_kernel void @f() {
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
target triple = "amdgcn-amd-amdpal"
; -----
; CPUS: gfx1100
; BACKEND: native
; MATTR: -flat-scratch-insts
; -----
; CPUS: gfx1100
; BACKEND: native
define amdgpu_ps float @f(float %x) {
  ret float %x
}
; -----
; CPUS: gfx1201
; BACKEND: native
define void @f() {
  call void asm sideeffect "s_nop 0", ""()
  ret void
}
; -----
; CPUS: gfx1201
; BACKEND: native
define amdgpu_kernel void @f(i32 %x) {
  call void @llvm.amdgcn.s.barrier.join(i32 1)
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
define amdgpu_kernel void @f(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 false)
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
@tile = addrspace(3) global [70000 x i8] poison
define amdgpu_kernel void @lds() {
  store i8 0, ptr addrspace(3) @tile
  ret void
}
define amdgpu_kernel void @stack() {
  %buffer = alloca [300000 x i8], addrspace(5)
  store volatile i8 0, ptr addrspace(5) %buffer
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
define void @f() {
  fence syncscope("galaxy") acquire
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
define void @f(ptr %callee) {
  call amdgpu_gfx void %callee()
  ret void
}
; -----
; CPUS: gfx1100
; BACKEND: native
define i32 @first_of_all(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %all)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %first)
  ret i32 %r
}
define i32 @ballot_of_all(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %test = icmp eq i32 %all, 0
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %test)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %mask)
  ret i32 %r
}
; -----
; CPUS: gfx1100
; BACKEND: native
define void @llvm.own(ptr addrspace(7) %p) {
  ret void
}
; -----
; CPUS: gfx90a gfx940
; BACKEND: native
; -----
; CPUS: gfx942
; BACKEND: native
define void @f(i32 %x) {
  call void asm sideeffect "; $0", "{a3}"(i32 %x)
  ret void
}
; -----
; CPUS: gfx942
; BACKEND: native
define void @on() "target-features"="+xnack" {
  ret void
}
define void @off() "target-features"="-xnack" {
  ret void
}
