; CPUS: redwood cayman
target triple = "r600--"

; CHECK-LABEL: ids:
; CHECK-DAG: T0.Y
; CHECK-DAG: T1.Z
; CHECK-DAG: KC0[1].Z
define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %a = call i32 @llvm.r600.read.tidig.y()
  %b = call i32 @llvm.r600.read.tgid.z()
  %c = call i32 @llvm.r600.read.local.size.x()
  %s = add i32 %a, %b
  %r = add i32 %s, %c
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: arguments:
; CHECK-DAG: LSHR {{.*}}, KC0[2].Y
; CHECK-DAG: KC0[2].W
; CHECK-DAG: KC0[3].X
define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i64 %a) {
  store i64 %a, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: implicit:
; CHECK: MOV {{.*}}, KC0[2].Z
define amdgpu_kernel void @implicit(ptr addrspace(1) %out) {
  %p = call ptr addrspace(7) @llvm.r600.implicitarg.ptr()
  %r = load i32, ptr addrspace(7) %p
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: half:
; CHECK: FLT16_TO_FLT32
; CHECK: FLT32_TO_FLT16
define amdgpu_kernel void @half(ptr addrspace(1) %out, half %a) {
  %r = fmul half %a, %a
  store half %r, ptr addrspace(1) %out
  ret void
}
