; RUN: opt -S -passes=sroa %s | FileCheck %s

; CHECK-NOT: alloca
; CHECK: #dbg_value(i32 %a, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
; CHECK: #dbg_value(float %b, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; CHECK: [[PAIR]] = !DILocalVariable(name: "pair"
define void @fragments(i32 %a, float %b) !dbg !3 {
  %s = alloca { i32, float }
    #dbg_declare(ptr %s, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  store i32 %a, ptr %s
  %second = getelementptr i8, ptr %s, i64 4
  store float %b, ptr %second
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "pair.c", directory: "/")
!3 = distinct !DISubprogram(name: "fragments", file: !2, type: !DISubroutineType(types: !{null}), unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "pair", scope: !3, type: !DICompositeType(tag: DW_TAG_structure_type, size: 64))
