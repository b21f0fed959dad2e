; CPUS: gfx900 gfx1201
target triple = "amdgcn-amd-amdhsa"

; CHECK: .file {{[0-9]}} "/src" "kernel.cl"
; CHECK: .loc {{[0-9]}} 11 5
; CHECK-NEXT: global_load
; CHECK: .file [[HEADER:[0-9]]] "header.h"
; CHECK: .loc [[HEADER]] 3 7
; CHECK: v_mul_lo_u32
; CHECK: .loc {{[0-9]}} 13 1
; CHECK: ASMSTART
; CHECK: .loc {{[0-9]}} 14 2
; CHECK: s_setpc_b64
define i32 @f(ptr addrspace(1) %p) !dbg !3 {
  %x = load i32, ptr addrspace(1) %p, !dbg !DILocation(line: 11, column: 5, scope: !3)
    #dbg_value(i32 %x, !{}, !DIExpression(), !6)
  %square = mul i32 %x, %x, !dbg !DILocation(line: 3, column: 7, scope: !5, inlinedAt: !6, atomGroup: 1)
  %r = call i32 asm sideeffect "v_not_b32 $0, $1", "=v,v"(i32 %square), !dbg !DILocation(line: 13, column: 1, scope: !3)
  ret i32 %r, !dbg !DILocation(line: 14, column: 2, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !7}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "kernel.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 10, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = distinct !DISubprogram(name: "square", file: !DIFile(filename: "header.h", directory: "/src"), line: 2, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 12, column: 9, scope: !3)
!7 = !{i32 7, !"Dwarf Version", i32 5}
