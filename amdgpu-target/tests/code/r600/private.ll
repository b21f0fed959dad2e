; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: indexed:
; CHECK: MOV {{.*}}T3.X,
; CHECK: MOVA_INT
; CHECK: T(0 + AR.x).X
define amdgpu_ps void @indexed(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %s = alloca [4 x i32], addrspace(5)
  %p = getelementptr i32, ptr addrspace(5) %s, i32 1
  store volatile i32 %y, ptr addrspace(5) %p
  %q = getelementptr i32, ptr addrspace(5) %s, i32 %x
  %r = load volatile i32, ptr addrspace(5) %q
  %f = bitcast i32 %r to float
  %out = insertelement <4 x float> poison, float %f, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
