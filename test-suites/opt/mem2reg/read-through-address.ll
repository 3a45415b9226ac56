; A variable that is read through an alloca's address takes the value of its only store.
; RUN: opt -S -passes=mem2reg %s | FileCheck %s

; CHECK: #dbg_value(i32 %x, !{{[0-9]+}}, !DIExpression(),
; CHECK-NEXT: ret void
define void @f(i32 %x) !dbg !3 {
  %cell = alloca i32
  store i32 %x, ptr %cell
    #dbg_value(ptr %cell, !4, !DIExpression(DW_OP_deref), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
