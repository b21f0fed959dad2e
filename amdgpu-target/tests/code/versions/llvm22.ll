; CPUS: gfx90a gfx1100 gfx1201
; What LLVM 22 says to this target, and LLVM 19 says otherwise or not at all.
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: descriptor:
; CHECK: buffer_load_{{dword|b32}}
; CHECK: buffer_store_{{dword|b32}}
define amdgpu_kernel void @descriptor(ptr addrspace(1) captures(none) %p, i64 %records) #0 {
  %plain = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 %records, i32 7)
  %fat = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 7)
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %plain, i32 0, i32 0, i32 0)
  store i32 %x, ptr addrspace(7) %fat
  ret void
}
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32)

; CHECK-LABEL: coarse_grained:
; CHECK-NOT: cmpswap
; CHECK: global_atomic_add_f32
define void @coarse_grained(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("cluster") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  ret void
}

; One update that promises nothing keeps the whole function's safe.
; CHECK-LABEL: partly_fine_grained:
; CHECK-NOT: global_atomic_add_f32
; CHECK: s_setpc_b64
define void @partly_fine_grained(ptr addrspace(1) %p, float %x) {
  %a = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  %b = atomicrmw fadd ptr addrspace(1) %p, float %x syncscope("agent") monotonic
  ret void
}

; CHECK-LABEL: saturating:
; CHECK: clamp
; CHECK: global_atomic_cmpswap
define i32 @saturating(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw usub_sat ptr addrspace(1) %p, i32 %x syncscope("agent") monotonic
  ret i32 %old
}

; CHECK-LABEL: wave_sum:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readlane_b32
; CHECK: s_add{{(_co)?}}_i32
; CHECK: s_cbranch_scc{{.}} [[LOOP]]
define i32 @wave_sum(i32 %x) {
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  ret i32 %sum
}

; CHECK-LABEL: lanes:
; CHECK: v_cvt_off_f32_i4
; CHECK: ds_bpermute_b32
define float @lanes(i32 %x, i32 %lane) {
  %offset = call float @llvm.amdgcn.cvt.off.f32.i4(i32 %x)
  %moved = call float @llvm.amdgcn.wave.shuffle.f32(float %offset, i32 %lane)
  ret float %moved
}

; CHECK-LABEL: indexed:
; CHECK: buffer_load_{{dword|b32}} {{.*}}idxen
; CHECK: buffer_load_format_xy
define <2 x i32> @indexed(<4 x i32> inreg %buffer, i32 %index) {
  %offset = call i32 @llvm.amdgcn.struct.atomic.buffer.load.i32(<4 x i32> %buffer, i32 %index, i32 0, i32 0, i32 1)
  %texel = call <2 x i32> @llvm.amdgcn.raw.buffer.load.format.v2i32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret <2 x i32> %texel
}

; CHECK-LABEL: swap:
; CHECK: image_atomic_swap
define float @swap(<8 x i32> inreg %image, i32 %u, float %x) {
  %old = call float @llvm.amdgcn.image.atomic.swap.1d.f32.i32.v8i32(float %x, i32 %u, <8 x i32> %image, i32 0, i32 0)
  ret float %old
}

; CHECK-LABEL: masked:
; CHECK: global_load_{{dword|b32}}
define <2 x i32> @masked(ptr addrspace(1) %p, <2 x i1> %mask) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) align 4 %p, <2 x i1> %mask, <2 x i32> zeroinitializer)
  ret <2 x i32> %v
}

attributes #0 = { "amdgpu-agpr-alloc"="0" "amdgpu-no-cluster-id-x" "target-features"="+cube-insts,+dpp,+sad-insts" }
!0 = !{}
