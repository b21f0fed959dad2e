/* A comment of
   two lines. */
target datalayout = "e-pu1(global):64:64-A5"

@foreign = external addrspace("global") global ppc_fp128
declare <vscale x 4 x i32> @scalable(x86_amx)
declare void @errno(ptr captures(none) dead_on_return, ptr captures(address, ret: provenance), i8 noext) #0
declare void @target_memory() memory(argmem: read, target_mem1: write) nocreateundeforpoison sanitize_type
declare nofpclass(nan) { float, float } @llvm.sincos.f32(float nofpclass(inf))
declare nofpclass(nan) { float, float } @pair()
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none))

define range(i32 0, 0) i32 @flags(ptr %p, i32 range(i32 0, 8) %x, double %d) #1 !prof !0 {
  %slot = alloca i32, addrspace("A")
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  %address = ptrtoaddr ptr %p to i32
  %less = icmp samesign ult i32 %x, s0x0F
  %narrow = fptrunc nnan double %d to float
  %both = call fast nofpclass(nan) { float, float } @pair()
  %r = select i1 %less, i32 %address, i32 u0xFF, !prof !0
  call void (...) @llvm.fake.use(i32 %r)
  ret i32 %r
}

define void @masked(ptr %p, <2 x ptr> %each, <2 x i1> %mask) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> poison), !alias.scope !1
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %each, <2 x i1> %mask)
  ret void
}

define void @floats(float %a, float %b) {
  %least = call float @llvm.minimumnum.f32(float %a, float %b)
  %most = call nnan nsz float @llvm.maximumnum.f32(float %least, float %b)
  %circle = call { float, float } @llvm.sincos.f32(float %most)
  %parts = call { float, float } @llvm.modf.f32(float %a)
  ret void
}

define void @lanes(<3 x i8> %a, <3 x i8> %b, <3 x i1> %mask, i2 %x) {
  %left = call <3 x i8> @llvm.vector.splice.left.v3i8(<3 x i8> %a, <3 x i8> %b, i32 1)
  %right = call <3 x i8> @llvm.vector.splice.right.v3i8(<3 x i8> %a, <3 x i8> %b, i32 1)
  %parts = call { <1 x i8>, <1 x i8>, <1 x i8> } @llvm.vector.deinterleave3.v3i8(<3 x i8> %a)
  %whole = call <3 x i8> @llvm.vector.interleave3.v3i8(<1 x i8> <i8 1>, <1 x i8> <i8 2>, <1 x i8> <i8 3>)
  %last = call i8 @llvm.experimental.vector.extract.last.active.v3i8(<3 x i8> %a, <3 x i1> %mask, i8 9)
  %steps = call <3 x i8> @llvm.stepvector.v3i8()
  %product = call i2 @llvm.clmul.i2(i2 %x, i2 -1)
  ret void
}

define float @atomics(ptr %p, i32 %x, float %y) {
  %a = atomicrmw usub_cond ptr %p, i32 %x syncscope("agent") release
  %b = atomicrmw volatile usub_sat ptr %p, i32 %a acq_rel, align 8
  %c = atomicrmw fmaximum ptr %p, float %y monotonic
  %v = load atomic <2 x i16>, ptr %p acquire, align 4
  store atomic <2 x i16> %v, ptr %p release, align 4
  ret float %c
}

attributes #0 = { nodivergencesource memory(argmem: readwrite, errnomem: write) nosuchpromise "any"="text" }
attributes #1 = { align=256 }

!0 = !{!"unknown", !"a pass"}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
