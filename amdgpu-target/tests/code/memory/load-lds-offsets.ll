; CPUS: gfx900 gfx1030
; The offset applies to both addresses, and a read of the LDS waits for the transfer.
target triple = "amdgcn-amd-amdhsa"

; CHECK: global_load_dword v[0:1], off offset:-16 lds
; GFX900: global_load_dword v[0:1], off offset:4000 lds
; CHECK: s_add{{.*}} 0x2000
; CHECK: global_load_dword v[{{[0-9:]+}}], off lds
; CHECK: s_waitcnt vmcnt(0)
; CHECK: ds_read_b32
define i32 @f(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 -16, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 4000, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 8192, i32 0)
  %v = load i32, ptr addrspace(3) %to
  ret i32 %v
}
