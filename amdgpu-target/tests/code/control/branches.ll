; CPUS: gfx900 gfx1030
target triple = "amdgcn--"

; CHECK-LABEL: uniform_loop:
; CHECK-NOT: exec
; CHECK: buffer_store_dword v0, off, s[0:3], s{{[0-9]+}}
; CHECK: s_cbranch_scc
define amdgpu_cs void @uniform_loop(<4 x i32> inreg %d, i32 inreg %end, float %x) {
entry:
  br label %loop
loop:
  %o = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.raw.buffer.store.f32(float %x, <4 x i32> %d, i32 0, i32 %o, i32 0)
  %next = add i32 %o, 4
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Both inputs are uniform, but lanes arrive by different ways.
; CHECK-LABEL: join_is_divergent:
; CHECK: s_cbranch_execz
; CHECK-NOT: s_buffer_load
; CHECK: buffer_load_dword {{.*}} offen
define amdgpu_ps float @join_is_divergent(<4 x i32> inreg %d, i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %end
then:
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %x, <4 x i32> %d, i32 0, i32 0, i32 0)
  br label %end
end:
  %o = phi i32 [ 16, %entry ], [ 32, %then ]
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %o, i32 0)
  ret float %v
}

; The counter is uniform within a turn, but lanes leave on different turns.
; CHECK-LABEL: exit_is_divergent:
; CHECK: s_buffer_load_dword
; CHECK: s_cbranch_execnz
; CHECK-NOT: s_buffer_load
; CHECK: buffer_load_dword {{.*}} offen
define amdgpu_ps float @exit_is_divergent(<4 x i32> inreg %d, i32 %x) {
entry:
  br label %loop
loop:
  %o = phi i32 [ 0, %entry ], [ %next, %loop ]
  %key = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %d, i32 %o, i32 0)
  %next = add i32 %o, 4
  %found = icmp eq i32 %key, %x
  br i1 %found, label %done, label %loop
done:
  %v = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %d, i32 %next, i32 0)
  ret float %v
}

; llc must not answer both questions with one test of the bit.
; CHECK-LABEL: one_bit_in_both_senses:
; CHECK-NOT: s_bitcmp0
; CHECK: s_cselect_b32
; CHECK: s_cmp_eq_u32 {{s[0-9]+, 0|0, s[0-9]+}}
; CHECK: s_cselect_b32
define amdgpu_ps i32 @one_bit_in_both_senses(i32 inreg %x, i32 inreg %a, i32 inreg %b, i32 inreg %c) {
  %bit = and i32 %x, 1
  %set = icmp eq i32 %bit, 1
  %first = select i1 %set, i32 %a, i32 %b
  %clear = icmp eq i32 %bit, 0
  %second = select i1 %clear, i32 %first, i32 %c
  ret i32 %second
}

; CHECK-LABEL: exhaustive_switch:
; CHECK: s_cmp
; CHECK-NOT: s_cmp
define amdgpu_kernel void @exhaustive_switch(i32 %a, ptr addrspace(1) %p) {
  switch i32 %a, label %never [ i32 1, label %one i32 5, label %five ]
one:
  store volatile i32 7, ptr addrspace(1) %p
  ret void
never:
  unreachable
five:
  store volatile i16 9, ptr addrspace(1) %p
  ret void
}
