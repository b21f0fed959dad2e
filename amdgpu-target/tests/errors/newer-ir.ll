; CPUS: gfx900
define void @f(i32 inmemory %x) { ret void }
; -----
; CPUS: gfx900
define void @f() #0 { ret void }
attributes #0 = { denormal_fpenv(preservesign) }
; -----
; CPUS: gfx900
define i32 @f(i32 %x) { %y = rotate i32 %x, 1 ret i32 %y }
; -----
; CPUS: gfx900
define i32 @f(i32 %x) { %y = add wraps i32 %x, 1 ret i32 %y }
; -----
; CPUS: gfx900
define void @f(ptr %p) { %y = atomicrmw mul ptr %p, i32 1 monotonic ret void }
; -----
; CPUS: gfx900
define void @f(ptr %p) { %y = load <vscale x 2 x i32>, ptr %p ret void }
; -----
; CPUS: gfx900
@g = global ptr addrspace("local") null
; -----
; CPUS: gfx900
@g = global i64 and (i64 ptrtoint (ptr @g to i64), i64 7)
; -----
; CPUS: gfx900
/* never closed
; -----
; CPUS: gfx1200
define void @joins(ptr addrspace(3) %b) { call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) %b) ret void }
define amdgpu_gfx_whole_wave void @whole(i1 %active) { ret void }
define amdgpu_cs void @grows() "amdgpu-dynamic-vgpr-block-size"="16" { ret void }
; -----
; CPUS: gfx950 gfx90a:xnack gfx1100:xnack+ gfx90a:xnack+:xnack-
; -----
; CPUS: gfx11-generic
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
