; CPUS: r600 rv770 redwood cayman
target triple = "r600--"

; CHECK-LABEL: kill:
; CHECK: KILLGT {{.*}}(MASKED), 0.0, -T0.X
define amdgpu_ps void @kill(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %n = fneg float %x
  call void @llvm.r600.kill(float %n)
  ret void
}

; CHECK-LABEL: branch:
; CHECK: JUMP
; CHECK: EXPORT T0.XYZW
; CHECK: POP
; CHECK: PRED_SET
define amdgpu_ps void @branch(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  %c = fcmp ogt float %x, %y
  br i1 %c, label %then, label %end
then:
  call void @llvm.r600.store.swizzle(<4 x float> %in, i32 1, i32 0)
  br label %end
end:
  ret void
}

; CHECK-LABEL: loop:
; CHECK: LOOP_START_DX10
; CHECK: LOOP_BREAK
; CHECK: END_LOOP
; CHECK: EXPORT
define amdgpu_ps void @loop(<4 x float> inreg %in) {
  %x = extractelement <4 x float> %in, i32 0
  %y = extractelement <4 x float> %in, i32 1
  br label %again
again:
  %a = phi float [ %x, %0 ], [ %r, %again ]
  %r = fmul float %a, %a
  %c = fcmp olt float %r, %y
  br i1 %c, label %again, label %end
end:
  %out = insertelement <4 x float> poison, float %r, i32 0
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
