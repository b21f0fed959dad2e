; CPUS: gfx942 gfx1100 gfx1201
target triple = "amdgcn-amd-amdhsa"

; A load starts before a store only if that cannot change what it reads.

; CHECK-LABEL: {{^}}next_element:
; CHECK: global_load
; CHECK: global_load
; CHECK: global_store
define void @next_element(ptr addrspace(1) %p) {
  %first = load i32, ptr addrspace(1) %p
  %more = add i32 %first, 1
  store i32 %more, ptr addrspace(1) %p
  %q = getelementptr i8, ptr addrspace(1) %p, i64 64
  %second = load i32, ptr addrspace(1) %q
  %sum = add i32 %second, %first
  store i32 %sum, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: {{^}}last_byte_stored:
; CHECK: global_store
; CHECK: global_load
define i8 @last_byte_stored(ptr addrspace(1) %p, <2 x i32> %value) {
  store <2 x i32> %value, ptr addrspace(1) %p
  %q = getelementptr i8, ptr addrspace(1) %p, i64 7
  %byte = load i8, ptr addrspace(1) %q
  ret i8 %byte
}

; CHECK-LABEL: {{^}}last_byte_loaded:
; CHECK: global_store
; CHECK: global_load
define <2 x i32> @last_byte_loaded(ptr addrspace(1) %p, i8 %byte) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 7
  store i8 %byte, ptr addrspace(1) %q
  %value = load <2 x i32>, ptr addrspace(1) %p
  ret <2 x i32> %value
}

; CHECK-LABEL: {{^}}another_address:
; CHECK: global_store
; CHECK: global_load
define i32 @another_address(ptr addrspace(1) %p, ptr addrspace(1) %other, i32 %value) {
  store i32 %value, ptr addrspace(1) %p
  %q = getelementptr i8, ptr addrspace(1) %other, i64 64
  %loaded = load i32, ptr addrspace(1) %q
  ret i32 %loaded
}

; CHECK-LABEL: {{^}}another_object:
; CHECK: global_load
; CHECK: global_store
define i32 @another_object(ptr addrspace(1) noalias %p, ptr addrspace(1) %other, i32 %value) {
  store i32 %value, ptr addrspace(1) %p
  %loaded = load i32, ptr addrspace(1) %other
  ret i32 %loaded
}

; CHECK-LABEL: {{^}}same_object:
; CHECK: global_store
; CHECK: global_load
define i32 @same_object(ptr addrspace(1) noalias %p, i32 %index, i32 %value) {
  store i32 %value, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %index
  %loaded = load i32, ptr addrspace(1) %q
  ret i32 %loaded
}

; CHECK-LABEL: {{^}}either_object:
; CHECK: global_store
; CHECK: global_load
define i32 @either_object(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %other, i1 %which, i32 %value) {
  store i32 %value, ptr addrspace(1) %p
  %q = select i1 %which, ptr addrspace(1) %other, ptr addrspace(1) %p
  %loaded = load i32, ptr addrspace(1) %q
  ret i32 %loaded
}

; CHECK-LABEL: {{^}}constant_memory:
; CHECK: global_load
; CHECK: global_store
define i32 @constant_memory(ptr addrspace(1) %p, ptr addrspace(4) %table, i32 %value) {
  store i32 %value, ptr addrspace(1) %p
  %loaded = load i32, ptr addrspace(4) %table
  ret i32 %loaded
}

@row = internal addrspace(3) global [2048 x i32] poison

; Each lane reads what its neighbour has stored. One wave needs no instruction for the barrier.
; CHECK-LABEL: {{^}}from_a_neighbour:
; CHECK: ds_{{store|write}}
; CHECK: ds_{{load|read}}
define amdgpu_kernel void @from_a_neighbour(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,32" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [2048 x i32], ptr addrspace(3) @row, i32 0, i32 %lane
  store i32 %lane, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.barrier()
  %next = getelementptr i32, ptr addrspace(3) %own, i32 1
  %loaded = load i32, ptr addrspace(3) %next
  store i32 %loaded, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}past_a_fence:
; CHECK: ds_{{store|write}}
; CHECK: ds_{{load|read}}
define i32 @past_a_fence(ptr addrspace(3) %own, i32 %value) {
  store i32 %value, ptr addrspace(3) %own
  fence syncscope("wavefront") acq_rel
  %next = getelementptr i32, ptr addrspace(3) %own, i32 1
  %loaded = load i32, ptr addrspace(3) %next
  ret i32 %loaded
}

; CHECK-LABEL: {{^}}past_a_wave_barrier:
; CHECK: ds_{{store|write}}
; CHECK: ds_{{load|read}}
define i32 @past_a_wave_barrier(ptr addrspace(3) %own, i32 %value) {
  store i32 %value, ptr addrspace(3) %own
  call void @llvm.amdgcn.wave.barrier()
  %next = getelementptr i32, ptr addrspace(3) %own, i32 1
  %loaded = load i32, ptr addrspace(3) %next
  ret i32 %loaded
}

; Pairs beyond the reach of their offsets share one sum.
; CHECK-LABEL: {{^}}far_pairs:
; CHECK: v_add_{{(nc_)?}}u32_e32 [[WINDOW:v[0-9]+]], 0x1000, v0
; CHECK-NEXT: ds_{{load_2addr|read2}}_b32 v[{{.*}}], [[WINDOW]] offset0:1 offset1:17
; CHECK-NEXT: ds_{{load_2addr|read2}}_b32 v[{{.*}}], [[WINDOW]] offset0:33 offset1:255
define i32 @far_pairs(ptr addrspace(3) %p) {
  %p0 = getelementptr i8, ptr addrspace(3) %p, i32 4100
  %p1 = getelementptr i8, ptr addrspace(3) %p, i32 4164
  %p2 = getelementptr i8, ptr addrspace(3) %p, i32 4228
  %p3 = getelementptr i8, ptr addrspace(3) %p, i32 5116
  %a = load i32, ptr addrspace(3) %p0
  %b = load i32, ptr addrspace(3) %p1
  %c = load i32, ptr addrspace(3) %p2
  %d = load i32, ptr addrspace(3) %p3
  %ab = mul i32 %a, %b
  %cd = mul i32 %c, %d
  %all = xor i32 %ab, %cd
  ret i32 %all
}

; CHECK-LABEL: {{^}}half_invariant_pair:
; CHECK: ds_{{store|write}}
; CHECK: ds_{{load_2addr|read2}}
define i32 @half_invariant_pair(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %fixed = getelementptr i8, ptr addrspace(3) %p, i32 100
  %changing = getelementptr i8, ptr addrspace(3) %p, i32 200
  store i32 7, ptr addrspace(3) %q
  %a = load i32, ptr addrspace(3) %fixed, !invariant.load !{}
  %b = load i32, ptr addrspace(3) %changing
  %sum = add i32 %a, %b
  ret i32 %sum
}
