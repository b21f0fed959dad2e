; CPUS: gfx1201
target triple = "amdgcn-amd-amdhsa"

; A lane stores the row that its neighbour addresses, and gets a part of that back.
; CHECK: global_store_b128
; CHECK: global_load_tr_b128
define <8 x i16> @own_store(ptr addrspace(1) %row, <8 x i16> %value) {
  %next = getelementptr i8, ptr addrspace(1) %row, i64 16
  store <8 x i16> %value, ptr addrspace(1) %next
  %column = call <8 x i16> @llvm.amdgcn.global.load.tr.b128.v8i16(ptr addrspace(1) %row)
  ret <8 x i16> %column
}
