; CPUS: gfx900 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: constant_less_index:
; CHECK: v_sub_{{.*}}, 0, v0
; CHECK: ds_{{write|store}}_b32 {{.*}} offset:1024
define void @constant_less_index(i32 %i) {
  %a = sub i32 1024, %i
  %p = inttoptr i32 %a to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %p
  ret void
}

; CHECK-LABEL: volatile_byte:
; GFX1200: global_load_u8 {{.*}} scope:SCOPE_SYS
define i8 @volatile_byte(ptr addrspace(4) inreg %p) {
  %x = load volatile i8, ptr addrspace(4) %p
  ret i8 %x
}

; CHECK-LABEL: scalar_byte:
; GFX1200: s_load_i8 s{{[0-9]+}}, s[0:1], s2 offset:0x3
define i32 @scalar_byte(ptr addrspace(4) inreg %p, i32 inreg %i) {
  %w = zext i32 %i to i64
  %q = getelementptr i8, ptr addrspace(4) %p, i64 %w
  %at = getelementptr i8, ptr addrspace(4) %q, i64 3
  %x = load i8, ptr addrspace(4) %at
  %r = sext i8 %x to i32
  ret i32 %r
}

; CHECK-LABEL: scalar_short_at_odd_offset:
; GFX1200: s_load_u16 s{{[0-9]+}}, s[0:1], 0x0
define i32 @scalar_short_at_odd_offset(ptr addrspace(4) inreg %p) {
  %at = getelementptr i8, ptr addrspace(4) %p, i64 3
  %x = load i16, ptr addrspace(4) %at, align 2
  %r = zext i16 %x to i32
  ret i32 %r
}

; CHECK-LABEL: neighbours_in_aligned_sums:
; CHECK: global_load_{{dwordx2|b64}}
define i32 @neighbours_in_aligned_sums(ptr addrspace(1) %p, i32 %a, i32 %b) {
  %x = mul i32 %a, 6
  %y = shl i32 %b, 1
  %z = or disjoint i32 %y, 1
  %i = add i32 %x, %y
  %j = add i32 %x, %z
  %s = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %t = getelementptr i32, ptr addrspace(1) %p, i32 %j
  %u = load i32, ptr addrspace(1) %s
  %v = load i32, ptr addrspace(1) %t
  %r = add i32 %u, %v
  ret i32 %r
}

; CHECK-LABEL: column:
; CHECK: Loop Header
; CHECK-NOT: v_{{mul|mad|ashr}}
define void @column(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %i, %n
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %row
  store i32 1, ptr addrspace(1) %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %end
end:
  ret void
}
