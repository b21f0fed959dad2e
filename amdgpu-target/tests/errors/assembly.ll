; CPUS: gfx900
define void @accumulator() { call void asm "", "a"(i32 0) ret void }
define void @too_large() { call void asm "", "I"(i32 65) ret void }
define void @not_constant(i32 %x) { call void asm "", "i"(i32 %x) ret void }
define void @unknown_code(i32 %x) { call void asm "", "q"(i32 %x) ret void }
define void @in_memory(ptr %p) { call void asm "", "*m"(ptr elementtype(i32) %p) ret void }
define void @no_register() { call void asm "", "{v256}"(i32 0) ret void }
define void @too_small() { call void asm "", "{v0}"(i64 0) ret void }
define void @misaligned() { call void asm "", "{s[1:2]}"(i64 0) ret void }
define void @twice() { call void asm "", "{v1},{v[0:1]}"(i32 0, i64 0) ret void }
define void @no_class() { call void asm "", "v"(<13 x i32> zeroinitializer) ret void }
define void @mask(i1 %x) { call void asm "", "s"(i1 %x) ret void }
define void @clobber() { call void asm "", "~{vc}"() ret void }
define void @reference() { call void asm "$$1 ${1:n}", "i"(i32 0) ret void }
define void @nul() { call void asm "a\00b", ""() ret void }
define i32 @other_size() { %r = call i32 asm "", "=v,0"(i64 0) ret i32 %r }
define i32 @any_register(i32 %x) { %r = call i32 asm "", "=r,0"(i32 %x) ret i32 %r }
define void @aggregate() { call void asm "", "v"({ i32, i32 } zeroinitializer) ret void }
; -----
; CPUS: gfx900
define void @f() { call void asm "", "v,v"(i32 0) ret void }
; -----
; CPUS: gfx900
define void @f() { call void asm "", "=v"() ret void }
; -----
; CPUS: gfx900
define void @f() { call void asm "", "v,0"(i32 0, i32 0) ret void }
; -----
; CPUS: gfx900
define void @f() { call void asm "", "~{memory},v"(i32 0) ret void }
; -----
; CPUS: gfx900
define void @f() { call void asm "", "{v0"(i32 0) ret void }
; -----
; CPUS: redwood
define amdgpu_kernel void @f() { call void asm "", ""() ret void }
