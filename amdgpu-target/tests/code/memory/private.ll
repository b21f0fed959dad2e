; CPUS: gfx803 gfx900 gfx1100 gfx1200
target triple = "amdgcn--"

; CHECK-LABEL: object:
; GFX900: buffer_store_dword v0, off, s[0:3], s32 offset:8
; GFX1100: scratch_store_b32 off, v0, s32 offset:8
define void @object(float %x) {
  %array = alloca [4 x float], addrspace(5)
  %at = getelementptr inbounds float, ptr addrspace(5) %array, i32 2
  store volatile float %x, ptr addrspace(5) %at
  ret void
}

; Where the base alone is checked or is unsigned, one that may be negative takes no offset.
; CHECK-LABEL: pointer:
; GFX803: buffer_load_dword v0, v0, s[0:3], 0 offen{{$}}
; GFX900: buffer_load_dword v0, v0, s[0:3], 0 offen offset:8
; GFX1100: scratch_load_b32 v0, v0, off{{$}}
; GFX1200: scratch_load_b32 v0, v0, off offset:8
define float @pointer(ptr addrspace(5) %p) {
  %at = getelementptr i8, ptr addrspace(5) %p, i32 8
  %r = load float, ptr addrspace(5) %at
  ret float %r
}

; CHECK-LABEL: interleaved:
; GFX900-COUNT-2: buffer_load_dword v
; GFX1100: scratch_load_b64
define i64 @interleaved(ptr addrspace(5) %p) {
  %r = load i64, ptr addrspace(5) %p
  ret i64 %r
}
