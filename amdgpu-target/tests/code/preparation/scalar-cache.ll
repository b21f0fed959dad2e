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

; One wave acquires what another kernel has written, and tells the others.
@flag = internal addrspace(3) global i32 poison
; CHECK-LABEL: {{^}}acquired_by_another_wave:
; CHECK-NOT: s_load_dword s{{[0-9]+}},
; CHECK: .size{{.*}}acquired_by_another_wave
define amdgpu_kernel void @acquired_by_another_wave(ptr addrspace(1) %data, ptr addrspace(1) %ready) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %polls = icmp uge i32 %id, 64
  br i1 %polls, label %poll, label %wait
poll:
  %r = load atomic i32, ptr addrspace(1) %ready syncscope("agent") acquire, align 4
  %is_early = icmp eq i32 %r, 0
  br i1 %is_early, label %poll, label %tell
tell:
  store atomic i32 1, ptr addrspace(3) @flag syncscope("workgroup") release, align 4
  ret void
wait:
  %f = load atomic i32, ptr addrspace(3) @flag syncscope("workgroup") acquire, align 4
  %is_untold = icmp ne i32 %f, 1
  br i1 %is_untold, label %wait, label %use
use:
  %v = load i32, ptr addrspace(1) %data
  store i32 %v, ptr addrspace(3) @flag
  ret void
}

; Only a load of one pointer can promise that it is not null.
; CHECK-LABEL: {{^}}joined_pointers:
; CHECK: global_load_dwordx4
define <2 x ptr> @joined_pointers(ptr addrspace(1) %p) {
  %q = getelementptr ptr, ptr addrspace(1) %p, i64 1
  %a = load ptr, ptr addrspace(1) %p, !nonnull !{}
  %b = load ptr, ptr addrspace(1) %q, !nonnull !{}
  %first = insertelement <2 x ptr> poison, ptr %a, i32 0
  %both = insertelement <2 x ptr> %first, ptr %b, i32 1
  ret <2 x ptr> %both
}
