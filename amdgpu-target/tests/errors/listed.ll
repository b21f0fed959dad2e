; LISTED: a branch on which lanes can disagree that is not annotated, in a function where others are
; CPUS: gfx900
define void @f(i1 %c, i64 inreg %lanes, ptr addrspace(1) %p) {
  call void @llvm.amdgcn.end.cf.i64(i64 %lanes)
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr addrspace(1) %p
  br label %b
b:
  ret void
}
; -----
; LISTED: exceptions
; CPUS: gfx900
declare void @g()
define void @f() personality ptr @g {
  invoke void @g() to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad i32 cleanup
  ret void
}
; -----
; LISTED: a variadic kernel
; CPUS: gfx900
define amdgpu_kernel void @f(ptr %list, ...) {
  ret void
}
; -----
; LISTED: a `musttail` call that cannot be a tail call
; CPUS: gfx900
define void @f(ptr %g) {
  musttail call void %g(ptr %g)
  ret void
}
; -----
; LISTED: a convergence token that is read after its loop
; CPUS: gfx900
define i32 @f(i32 %x) convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %turn = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  %next = add i32 %i, 1
  %is_done = icmp eq i32 %i, %x
  br i1 %is_done, label %done, label %loop
done:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x) [ "convergencectrl"(token %turn) ]
  ret i32 %first
}
; -----
; LISTED: an operand bundle other than `convergencectrl`
; CPUS: gfx900
declare void @g()
define void @f() {
  call void @g() [ "own"() ]
  ret void
}
; -----
; LISTED: shaders on HSA
; CPUS: gfx900
target triple = "amdgcn-amd-amdhsa"
define amdgpu_ps void @f() {
  ret void
}
; -----
; LISTED: initialized LDS
; CPUS: gfx900
@g = addrspace(3) global i32 1
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %v = load i32, ptr addrspace(3) @g
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: LDS in a function that an `amdgpu_gfx` function of no shader may call
; CPUS: gfx900
@g = internal addrspace(3) global i32 poison
define void @uses() {
  store i32 0, ptr addrspace(3) @g
  ret void
}
define amdgpu_gfx void @f() {
  call void @uses()
  ret void
}
; -----
; LISTED: globals in private memory
; CPUS: gfx900
@g = addrspace(5) global i32 1
define void @f(ptr addrspace(1) %out) {
  %v = load i32, ptr addrspace(5) @g
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: loads and stores of GDS, which has atomics only
; CPUS: gfx900
define void @f(ptr addrspace(2) %p, ptr addrspace(1) %out) {
  %v = load i32, ptr addrspace(2) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `sin`, `cos`, `pow`, `exp` and `log` of a `double`
; CPUS: gfx900
define void @f(double %x, ptr addrspace(1) %out) {
  %v = call double @llvm.sin.f64(double %x)
  store double %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `tan` and the inverse and hyperbolic functions
; CPUS: gfx900
define void @f(float %x, ptr addrspace(1) %out) {
  %v = call float @llvm.tan.f32(float %x)
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: arithmetic on `fp128`
; CPUS: gfx900
define void @f(fp128 %x, ptr addrspace(1) %out) {
  %v = fadd fp128 %x, %x
  store fp128 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: the type `ppc_fp128`
; CPUS: gfx900
define void @f(ppc_fp128 %x, ptr addrspace(1) %out) {
  %v = fneg ppc_fp128 %x
  store ppc_fp128 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: a fixed-point division that needs more than 64 bits
; CPUS: gfx900
define void @f(i64 %x, i64 %y, ptr addrspace(1) %out) {
  %v = call i64 @llvm.sdiv.fix.i64(i64 %x, i64 %y, i32 3)
  store i64 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: a constrained `fdiv`, `frem`, `sqrt` of more than 16 bits or operation on `bfloat` that may round other than to the nearest
; CPUS: gfx900
define void @f(float %x, float %y, ptr addrspace(1) %out) strictfp {
  %v = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict")
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: one that the CPU lacks
; CPUS: gfx900
define void @f(i32 %x, ptr addrspace(1) %out) {
  %v = call i32 @llvm.amdgcn.permlane64(i32 %x)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: one at a type that no instruction has
; CPUS: gfx900
define void @f(half %x, ptr addrspace(1) %out) {
  %v = call half @llvm.amdgcn.rsq.clamp.f16(half %x)
  store half %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `vector.compress`
; CPUS: gfx900
define void @f(<4 x i8> %x, <4 x i1> %m, ptr addrspace(1) %out) {
  %v = call <4 x i8> @llvm.experimental.vector.compress.v4i8(<4 x i8> %x, <4 x i1> %m, <4 x i8> %x)
  store <4 x i8> %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: those of exceptions
; CPUS: gfx900
define void @f() {
  call void @llvm.eh.unwind.init()
  ret void
}
; -----
; LISTED: memory and indirect operands
; CPUS: gfx900
define void @f(ptr %p) {
  call void asm sideeffect "", "*m"(ptr elementtype(i32) %p)
  ret void
}
; -----
; LISTED: an `i1` in an SGPR
; CPUS: gfx900
define void @f(i1 %c) {
  call void asm sideeffect "", "s"(i1 %c)
  ret void
}
; -----
; LISTED: an `=r` that is tied to a value which differs between lanes
; CPUS: gfx900
define void @f(i32 %x, ptr addrspace(1) %out) {
  %v = call i32 asm "", "=r,0"(i32 %x)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `callbr`
; CPUS: gfx900
define void @f() {
  callbr void asm "", "!i"() to label %a [label %a]
a:
  ret void
}
; -----
; LISTED: a tie between two sizes
; CPUS: gfx900
define i64 @f(i32 %x) {
  %r = call i64 asm "", "=v,0"(i32 %x)
  ret i64 %r
}
; -----
; LISTED: a constraint or a register that the table above lacks
; CPUS: gfx900
define i32 @f() {
  %r = call i32 asm "", "={ttmp7}"()
  ret i32 %r
}
; -----
; LISTED: the buffer intrinsics that are neither `raw` nor `struct`
; CPUS: gfx900
declare float @llvm.amdgcn.buffer.load.f32(<4 x i32>, i32, i32, i1, i1)
define float @f(<4 x i32> inreg %buffer, i32 %at) {
  %r = call float @llvm.amdgcn.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 %at, i1 false, i1 false)
  ret float %r
}
; -----
; LISTED: what llc-19 cannot finish: named barriers, `amdgpu_gfx_whole_wave`, `init.whole.wave`, dynamic VGPRs, `ds.bpermute.fi`, the BVH8 and dual ray intrinsics, and 128-bit image descriptors
; CPUS: gfx1200
define void @f(ptr addrspace(1) %out) {
  %v = call i1 @llvm.amdgcn.init.whole.wave()
  store i1 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `wave.shuffle` in wave64 from gfx10 on
; CPUS: gfx1030
define void @f(i32 %x, i32 %y, ptr addrspace(1) %out) "target-features"="+wavefrontsize64" {
  %v = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %x, i32 %y)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: `sincospi`, `atan2` and `memset.pattern`
; CPUS: gfx900
define void @f(float %x, ptr addrspace(1) %out) {
  %v = call float @llvm.atan2.f32(float %x, float %x)
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: an atomic load, or one with TFE, that is not 1 or 2 bytes, or 1 to 4 dwords
; CPUS: gfx900
define void @f(<4 x i32> inreg %r, i32 %o, ptr addrspace(1) %out) {
  %v = call i24 @llvm.amdgcn.raw.atomic.buffer.load(<4 x i32> %r, i32 %o, i32 0, i32 0)
  store i24 %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: formats of `bfloat`
; CPUS: gfx900
define void @f(<4 x i32> inreg %r, i32 %o, ptr addrspace(1) %out) {
  %v = call bfloat @llvm.amdgcn.raw.buffer.load.format(<4 x i32> %r, i32 %o, i32 0, i32 0)
  store bfloat %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: TFE on raw format, typed and d16 format loads
; CPUS: gfx900
define void @f(<4 x i32> inreg %r, i32 %o, ptr addrspace(1) %out) {
  %v = call { float, i32 } @llvm.amdgcn.raw.buffer.load.format(<4 x i32> %r, i32 %o, i32 0, i32 0)
  store { float, i32 } %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: texels or coordinates of `bfloat`
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call bfloat @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %r, i32 0, i32 0)
  store bfloat %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: a result too small for its lanes
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 3, i32 %x, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: TFE or LWE without a struct result, or on an atomic
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %r, i32 1, i32 0)
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: TFE on a store
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y) {
  call void @llvm.amdgcn.image.store.1d(float %y, i32 1, i32 %x, <8 x i32> %r, i32 1, i32 0)
  ret void
}
; -----
; LISTED: a `dmask` with more lanes than the data stored
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y) {
  call void @llvm.amdgcn.image.store.1d(float %y, i32 3, i32 %x, <8 x i32> %r, i32 0, i32 0)
  ret void
}
; -----
; LISTED: a gather of other than one channel
; CPUS: gfx900
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 3, float %y, float %y, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store <4 x float> %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: TFE on a packed d16 gather where it needs three dwords
; CPUS: gfx1030
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call { <4 x half>, i32 } @llvm.amdgcn.image.gather4.2d(i32 1, float %y, float %y, <8 x i32> %r, <4 x i32> %s, i1 0, i32 1, i32 0)
  store { <4 x half>, i32 } %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: an operation or an operand width that the CPU lacks
; CPUS: gfx803
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 1, i16 1, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: exports
; CPUS: gfx90a
define amdgpu_ps void @f(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 false)
  ret void
}
; -----
; LISTED: any TFE
; CPUS: gfx90a
define void @f(<4 x i32> inreg %r, i32 %o, ptr addrspace(1) %out) {
  %v = call { i32, i32 } @llvm.amdgcn.raw.buffer.load(<4 x i32> %r, i32 %o, i32 0, i32 0)
  store { i32, i32 } %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: on gfx90a, any sample or gather but `sample` and `sample.lz.2d`, and `getlod`
; CPUS: gfx90a
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 1, float %y, float %y, <8 x i32> %r, <4 x i32> %s, i1 0, i32 0, i32 0)
  store <4 x float> %v, ptr addrspace(1) %out
  ret void
}
; -----
; LISTED: on gfx940, any image instruction
; CPUS: gfx940
define void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, i32 %x, float %y, ptr addrspace(1) %out) {
  %v = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %r, i32 0, i32 0)
  store float %v, ptr addrspace(1) %out
  ret void
}
