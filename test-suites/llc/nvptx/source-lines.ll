; RUN: llc < %s -mtriple=nvptx64 -verify-machineinstrs 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING < %t
; RUN: sed s/FullDebug/LineTablesOnly/ %s | llc -mtriple=nvptx64 2> %t | FileCheck %s
; RUN: count 0 < %t
; RUN: sed s/FullDebug/NoDebug/ %s | llc -mtriple=nvptx64 | FileCheck %s --check-prefix=NONE
; Of debug info, the source lines are kept.

; WARNING: warning: the PTX keeps the debug info's source lines, but not its variables and types

; NONE:     .func
; NONE-NOT: {{\.loc|\.file}}

; CHECK:      .loc 1 2 0
; CHECK:      .loc 1 3 5
; CHECK-NEXT: ld.b32
; CHECK-NEXT: .loc 2 10 1 // /usr/caf?? ".h:10:1
; CHECK-NEXT: mul.lo.s32
; CHECK-NEXT: st.param.b32
; CHECK-NEXT: ret;
; CHECK:      .file 1 "/src/main.c"
; CHECK-NEXT: .file 2 "/usr/caf\303\251 \042.h"
define i32 @square(ptr %p) !dbg !4 {
  %v = load i32, ptr %p, !dbg !6
  %r = mul i32 %v, %v, !dbg !7
  ret i32 %r, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "main.c", directory: "/src")
!2 = !DIFile(filename: "/usr/caf\C3\A9 \22.h", directory: "/src")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "square", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILexicalBlockFile(scope: !4, file: !2, discriminator: 0)
!6 = !DILocation(line: 3, column: 5, scope: !4)
!7 = !DILocation(line: 10, column: 1, scope: !5)
