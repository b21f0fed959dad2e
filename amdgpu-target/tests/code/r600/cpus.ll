; CPUS: r600 r630 rs880 rv670 rv710 rv730 rv770 cedar cypress juniper redwood sumo barts caicos turks cayman
target triple = "r600--"

; CHECK-LABEL: every_family:
; CHECK: EXPORT
; CHECK: LSHL
; CHECK: MULLO_INT
; CHECK: INT_TO_FLT
define amdgpu_ps void @every_family(<4 x i32> inreg %in) {
  %x = extractelement <4 x i32> %in, i32 0
  %y = extractelement <4 x i32> %in, i32 1
  %z = extractelement <4 x i32> %in, i32 2
  %s = shl i32 %x, %y
  %p = mul i32 %s, %z
  %r = sitofp i32 %p to float
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
