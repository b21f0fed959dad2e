; CPUS: gfx1030
target triple = "amdgcn-amd-amdhsa"

; A kernel's flat pointers are global.
; CHECK-LABEL: {{^}}before_any_store:
; CHECK-NOT: global_load
; CHECK: global_store_dwordx2
define amdgpu_kernel void @before_any_store(ptr %from, ptr %to) {
  %from1 = getelementptr i32, ptr %from, i64 1
  %to1 = getelementptr i32, ptr %to, i64 1
  %a = load i32, ptr %from
  %b = load i32, ptr %from1
  store i32 %a, ptr %to
  store i32 %b, ptr %to1
  ret void
}

; The store comes later in the text, but earlier in time.
; CHECK-LABEL: {{^}}store_of_last_turn:
; CHECK: global_load_dword
define amdgpu_kernel void @store_of_last_turn(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  br label %loop
loop:
  %a = load i32, ptr addrspace(1) %from
  %b = add i32 %a, 1
  store i32 %b, ptr addrspace(1) %to
  %again = icmp ult i32 %a, 9
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The caller may have stored.
; CHECK-LABEL: {{^}}no_kernel:
; CHECK: global_load_dword
define i32 @no_kernel(ptr addrspace(1) inreg %from) {
  %a = load i32, ptr addrspace(1) %from
  ret i32 %a
}

; CHECK-LABEL: {{^}}constant_byte:
; CHECK-NOT: global_load
; CHECK: global_store_byte
define amdgpu_kernel void @constant_byte(ptr addrspace(4) align 4 %from, ptr addrspace(1) %to) {
  %at = getelementptr i8, ptr addrspace(4) %from, i64 6
  %a = load i8, ptr addrspace(4) %at
  store i8 %a, ptr addrspace(1) %to
  ret void
}
