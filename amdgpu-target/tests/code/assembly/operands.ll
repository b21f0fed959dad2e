; CPUS: gfx908 gfx90a
target triple = "amdgcn-amd-amdhsa"

@table = external hidden addrspace(1) global [4 x i32]

; CHECK-LABEL: elementwise:
; CHECK: v_add_u32 v0, v0, v1
define i32 @elementwise(i32 %a, i32 %b) {
  %r = call i32 asm "v_add_u32 $0, $1, $2", "=v,v,v"(i32 %a, i32 %b)
  ret i32 %r
}

; The input is read again, so the tie needs a copy.
; CHECK-LABEL: tied:
; CHECK: v_mov_b32_e32 [[COPY:v[1-9]]], v0
; CHECK: ; tied [[COPY]] [[COPY]]
; CHECK: v_sub_f32_e32 v0, [[COPY]], v0
define float @tied(float %a) {
  %r = call float asm "; tied $0 $1", "=v,0"(float %a)
  %d = fsub float %r, %a
  ret float %d
}

; CHECK-LABEL: early:
; CHECK: ; early v1 v0
define i32 @early(i32 %a) {
  %r = call i32 asm "; early $0 $1", "=&v,v"(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: named:
; CHECK-DAG: v_mov_b32_e32 v9, v0
; CHECK-DAG: s_mov_b32 m0, 5
; CHECK: ; named v[4:5] s[8:11] v9 m0 v[4:5]
; CHECK: v_{{(pk_)?}}mov_b32{{(_e32)?}} {{v0, v4|v\[0:1\], v\[4:5\]}}
define i64 @named(i32 %a, i64 %b) {
  %both = call { i64, <4 x i32> } asm "; named $0 $1 $2 $3 $4", "=&{v[4:5]},={s[8:11]},{v9},{m0},0"(i32 %a, i32 5, i64 %b)
  %r = extractvalue { i64, <4 x i32> } %both, 0
  ret i64 %r
}

; The value outlives the clobbers, so it is in none of them.
; CHECK-LABEL: clobbers:
; CHECK: v_mov_b32_e32 v3, v0
; CHECK: ; clobbers
; CHECK: v_mov_b32_e32 v0, v3
define i32 @clobbers(i32 %a) {
  call void asm sideeffect "; clobbers", "~{v0},~{v[1:2]},~{vcc},~{scc},~{dirflag}"()
  ret i32 %a
}

; CHECK-LABEL: accumulators:
; CHECK: v_accvgpr_write_b32 a0, v0
; CHECK: ; accumulators a[0:1]
; CHECK: v_accvgpr_read_b32 {{v[0-9]}}, a1
define float @accumulators(<2 x float> %a) {
  %r = call <2 x float> asm "; accumulators $0", "=a,0"(<2 x float> %a)
  %high = extractelement <2 x float> %r, i32 1
  ret float %high
}

; CHECK-LABEL: constants:
; CHECK: ; constants -3 1 64 0xfffffc18 0x3f800000 0x3c00 7 v{{[0-9]}} table+8
define void @constants(i32 %a) {
  call void asm sideeffect "; constants $0 $1 $2 $3 $4 $5 $6 $7 ${8:c}", "i,n,I,J,A,A,vI,vI,i"(i32 -3, i1 true,
    i32 64, i32 -1000, float 1.0, half 1.0, i32 7, i32 65, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8))
  ret void
}

; The sum is uniform, but only the vector unit can compute it.
; CHECK-LABEL: uniform_float:
; CHECK: v_add_f32
; CHECK: v_readfirstlane_b32 [[SUM:s[0-9]+]]
; CHECK: ; uniform [[SUM]]
define amdgpu_kernel void @uniform_float(float %a) {
  %sum = fadd float %a, 1.0
  call void asm sideeffect "; uniform $0", "s"(float %sum)
  ret void
}

; CHECK-LABEL: mixed:
; CHECK: ; mixed [[S:s[0-9]+]] [[V:v[0-9]+]]
; CHECK-NOT: v_readfirstlane
; CHECK: ; again [[S]] [[V]]
define void @mixed() {
  %both = call { i32, i32 } asm sideeffect "; mixed $0 $1", "=s,=v"()
  %s = extractvalue { i32, i32 } %both, 0
  %v = extractvalue { i32, i32 } %both, 1
  call void asm sideeffect "; again $0 $1", "s,r"(i32 %s, i32 %v)
  ret void
}

; CHECK-LABEL: narrow:
; CHECK: ; narrow v{{[0-9] v[0-9] v[0-9] v[0-9] v\[[0-9:]+\]}}
define i8 @narrow(half %a, i1 %b, <2 x bfloat> %c, <3 x i16> %d) {
  %r = call i8 asm "; narrow $0 $1 $2 $3 $4", "=v,v,v,v,v"(half %a, i1 %b, <2 x bfloat> %c, <3 x i16> %d)
  ret i8 %r
}

; CHECK-LABEL: ordered:
; CHECK: global_store_dword
; CHECK: s_waitcnt vmcnt(0)
; CHECK-NOT: unread
; CHECK: global_load_dword
define i32 @ordered(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  call void asm "s_waitcnt vmcnt(0)", "~{memory}"()
  %unread = call i32 asm "; unread $0", "=v"()
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}
