; RUN: opt -S %s | FileCheck %s
; RUN: sed 's/Version", i32 3/Version", i32 2/' %s | opt -S 2>&1 | FileCheck %s --check-prefixes=OLD,STRIPPED
; RUN: sed 's/, unit: !1//' %s > %t
; RUN: opt -S %t 2>&1 | FileCheck %s --check-prefixes=BROKEN,STRIPPED
; RUN: not opt -disable-upgrade-debug-info %t 2>&1 | FileCheck %s --check-prefix=REFUSED

; CHECK:      define void @f(
; CHECK-NEXT:     #dbg_declare(ptr %p, [[A:![0-9]+]], !DIExpression(), [[AT:![0-9]+]])
; CHECK-NEXT:     #dbg_value(i32 1, [[A]], !DIExpression(), [[AT]])
; CHECK-NEXT:     #dbg_value(ptr %p, [[A]], !DIExpression(DW_OP_deref), [[AT]])
; CHECK-NEXT:   br label %loop
; CHECK-NOT:  @llvm.dbg

; OLD:    warning: ignoring debug info with an invalid version (2) in <stdin>
; BROKEN: subprogram definitions must have a compile unit
; BROKEN: warning: ignoring invalid debug info in
; STRIPPED:      define void @f(ptr %p) {
; STRIPPED-NEXT:   br label %loop{{$}}
; STRIPPED:        br label %loop, !llvm.loop [[LOOP:![0-9]+]]
; STRIPPED:      [[LOOP]] = distinct !{[[LOOP]], [[PROGRESS:![0-9]+]]}
; STRIPPED-NEXT: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}
; REFUSED: error: input module is broken!

define void @f(ptr %p) !dbg !3 {
  call void @llvm.dbg.declare(metadata ptr %p, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata i32 1, i64 0, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata i32 2, i64 8, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.addr(metadata ptr %p, metadata !4, metadata !DIExpression()), !dbg !5
  br label %loop, !dbg !5
loop:
  br label %loop, !llvm.loop !6
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !{!6, !5, !{!"llvm.loop.mustprogress"}}
