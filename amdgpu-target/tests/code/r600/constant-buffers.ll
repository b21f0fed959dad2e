; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: fixed:
; CHECK: KC0[CB2:0-32]
; CHECK-NOT: MOV
; CHECK: ADD {{.*}}, T0.X, -KC0[3].Y
define amdgpu_ps void @fixed(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %k = load float, ptr addrspace(10) getelementptr (float, ptr addrspace(10) null, i32 13)
  %r = fsub float %x, %k
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: three_rows:
; CHECK: MOV {{.*}}, KC0[2].X
; CHECK: MULADD_IEEE {{.*}}, KC0[0].X, KC0[1].X
define amdgpu_ps void @three_rows(<4 x float> inreg %in) {
  %a = load float, ptr addrspace(8) getelementptr (float, ptr addrspace(8) null, i32 0)
  %b = load float, ptr addrspace(8) getelementptr (float, ptr addrspace(8) null, i32 4)
  %c = load float, ptr addrspace(8) getelementptr (float, ptr addrspace(8) null, i32 8)
  %p = fmul float %a, %b
  %r = fadd float %p, %c
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: indexed_row:
; CHECK: VTX_READ_eg
define amdgpu_ps void @indexed_row(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %p = getelementptr <4 x float>, ptr addrspace(9) null, i32 %x
  %r = load <4 x float>, ptr addrspace(9) %p
  call void @llvm.r600.store.swizzle(<4 x float> %r, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: indexed_word:
; CHECK: VTX_READ_eg
; CHECK-COUNT-3: CNDE_INT
define amdgpu_ps void @indexed_word(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %p = getelementptr float, ptr addrspace(9) null, i32 %x
  %r = load float, ptr addrspace(9) %p
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
