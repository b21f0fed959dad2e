target datalayout = "e-p1:64:64-A5"
@foreign = external addrspace(1) global ppc_fp128
declare <vscale x 4 x i32> @scalable(x86_amx)
declare void @errno(ptr nocapture, ptr, i8) #0
declare void @target_memory() #1
declare { float, float } @pair()

define i32 @flags(ptr %p, i32 range(i32 0, 8) %x, double %d) align 256 {
0:
  %slot = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(i64 -1, ptr addrspace(5) %slot)
  %address = ptrtoint ptr %p to i32
  %less = icmp ult i32 %x, -1
  %narrow = fptrunc double %d to float
  %both = call { float, float } @pair()
  %r = select i1 %less, i32 %address, i32 255
  ret i32 %r
}

define void @masked(ptr %p, <2 x ptr> %each, <2 x i1> %mask) {
0:
  %1 = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 8, <2 x i1> %mask, <2 x i32> poison), !alias.scope !1
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %1, <2 x ptr> %each, i32 1, <2 x i1> %mask)
  ret void
}

define void @floats(float %a, float %b) {
0:
  %1 = call float @llvm.canonicalize.f32(float %a)
  %2 = call float @llvm.canonicalize.f32(float %b)
  %3 = call float @llvm.minnum.f32(float %1, float %2)
  %4 = bitcast float %1 to i32
  %5 = bitcast float %2 to i32
  %6 = or i32 %4, %5
  %7 = bitcast i32 %6 to float
  %8 = fcmp oeq float %1, %2
  %9 = select i1 %8, float %7, float %3
  %10 = call nnan nsz float @llvm.maxnum.f32(float %9, float %b)
  %11 = call float @llvm.sin.f32(float %10)
  %12 = call float @llvm.cos.f32(float %10)
  %13 = insertvalue { float, float } poison, float %11, 0
  %14 = insertvalue { float, float } %13, float %12, 1
  %15 = call float @llvm.trunc.f32(float %a)
  %16 = fcmp oeq float %a, %15
  %17 = fsub float %a, %15
  %18 = select i1 %16, float 0x0000000000000000, float %17
  %19 = call float @llvm.copysign.f32(float %18, float %a)
  %20 = insertvalue { float, float } poison, float %19, 0
  %21 = insertvalue { float, float } %20, float %15, 1
  ret void
}

define void @lanes(<3 x i8> %a, <3 x i8> %b, <3 x i1> %mask, i2 %x) {
0:
  %1 = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 1, i32 2, i32 3>
  %2 = shufflevector <3 x i8> %a, <3 x i8> %b, <3 x i32> <i32 2, i32 3, i32 4>
  %3 = shufflevector <3 x i8> %a, <3 x i8> %a, <1 x i32> <i32 0>
  %4 = insertvalue { <1 x i8>, <1 x i8>, <1 x i8> } poison, <1 x i8> %3, 0
  %5 = shufflevector <3 x i8> %a, <3 x i8> %a, <1 x i32> <i32 1>
  %6 = insertvalue { <1 x i8>, <1 x i8>, <1 x i8> } %4, <1 x i8> %5, 1
  %7 = shufflevector <3 x i8> %a, <3 x i8> %a, <1 x i32> <i32 2>
  %8 = insertvalue { <1 x i8>, <1 x i8>, <1 x i8> } %6, <1 x i8> %7, 2
  %9 = extractelement <1 x i8> <i8 1>, i32 0
  %10 = insertelement <3 x i8> poison, i8 %9, i32 0
  %11 = extractelement <1 x i8> <i8 2>, i32 0
  %12 = insertelement <3 x i8> %10, i8 %11, i32 1
  %13 = extractelement <1 x i8> <i8 3>, i32 0
  %14 = insertelement <3 x i8> %12, i8 %13, i32 2
  %15 = extractelement <3 x i8> %a, i32 0
  %16 = extractelement <3 x i1> %mask, i32 0
  %17 = select i1 %16, i8 %15, i8 9
  %18 = extractelement <3 x i8> %a, i32 1
  %19 = extractelement <3 x i1> %mask, i32 1
  %20 = select i1 %19, i8 %18, i8 %17
  %21 = extractelement <3 x i8> %a, i32 2
  %22 = extractelement <3 x i1> %mask, i32 2
  %23 = select i1 %22, i8 %21, i8 %20
  %24 = call <3 x i8> @llvm.experimental.stepvector()
  %25 = lshr i2 -1, 0
  %26 = and i2 %25, 1
  %27 = sub i2 0, %26
  %28 = shl i2 %x, 0
  %29 = and i2 %28, %27
  %30 = xor i2 0, %29
  %31 = lshr i2 -1, 1
  %32 = and i2 %31, 1
  %33 = sub i2 0, %32
  %34 = shl i2 %x, 1
  %35 = and i2 %34, %33
  %36 = xor i2 %30, %35
  ret void
}

define float @atomics(ptr %p, i32 %x, float %y) {
0:
  %1 = load atomic i32, ptr %p syncscope("agent") monotonic, align 4
  br label %2
2:
  %3 = phi i32 [ %1, %0 ], [ %8, %2 ]
  %4 = icmp uge i32 %3, %x
  %5 = sub i32 %3, %x
  %6 = select i1 %4, i32 %5, i32 %3
  %7 = cmpxchg ptr %p, i32 %3, i32 %6 syncscope("agent") release monotonic, align 4
  %8 = extractvalue { i32, i1 } %7, 0
  %9 = extractvalue { i32, i1 } %7, 1
  br i1 %9, label %10, label %2
10:
  %a = bitcast i32 %8 to i32
  %11 = load atomic volatile i32, ptr %p monotonic, align 8
  br label %12
12:
  %13 = phi i32 [ %11, %10 ], [ %16, %12 ]
  %14 = call i32 @llvm.usub.sat.i32(i32 %13, i32 %a)
  %15 = cmpxchg volatile ptr %p, i32 %13, i32 %14 acq_rel acquire, align 8
  %16 = extractvalue { i32, i1 } %15, 0
  %17 = extractvalue { i32, i1 } %15, 1
  br i1 %17, label %18, label %12
18:
  %b = bitcast i32 %16 to i32
  %19 = load atomic i32, ptr %p monotonic, align 4
  br label %20
20:
  %21 = phi i32 [ %19, %18 ], [ %26, %20 ]
  %22 = bitcast i32 %21 to float
  %23 = call float @llvm.maximum.f32(float %22, float %y)
  %24 = bitcast float %23 to i32
  %25 = cmpxchg ptr %p, i32 %21, i32 %24 monotonic monotonic, align 4
  %26 = extractvalue { i32, i1 } %25, 0
  %27 = extractvalue { i32, i1 } %25, 1
  br i1 %27, label %28, label %20
28:
  %c = bitcast i32 %26 to float
  %29 = load atomic i32, ptr %p acquire, align 4
  %v = bitcast i32 %29 to <2 x i16>
  %30 = bitcast <2 x i16> %v to i32
  store atomic i32 %30, ptr %p release, align 4
  ret float %c
}

attributes #0 = { "any"="text" memory(write, argmem: readwrite, inaccessiblemem: none) }
attributes #1 = { memory(argmem: read, inaccessiblemem: write) }
!0 = !{!"unknown", !"a pass"}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
