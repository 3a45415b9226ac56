; A variable outlives the instruction that computed it, where DWARF can say the same.
; RUN: opt -S -passes=dce %s | FileCheck %s

; CHECK-LABEL: define void @small(
; CHECK-NEXT: #dbg_value(i32 %a, {{.*}}, !DIExpression(DW_OP_plus_uconst, 7, DW_OP_stack_value),
; CHECK-NEXT: #dbg_value(!DIArgList(i32 %a, i32 %b), {{.*}}, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value),
; CHECK-NEXT: #dbg_value(i8 %c, {{.*}}, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value),
; CHECK-NEXT: #dbg_value(i32 poison,
; CHECK-NEXT: ret void
define void @small(i32 %a, i32 %b, i8 %c, ptr %p) !dbg !3 {
  %three = add i32 %a, 3
  %seven = add i32 %three, 4
    #dbg_value(i32 %seven, !4, !DIExpression(), !5)
  %product = mul i32 %a, %b
    #dbg_value(i32 %product, !4, !DIExpression(), !5)
  %wide = sext i8 %c to i32
    #dbg_value(i32 %wide, !4, !DIExpression(), !5)
  %loaded = load i32, ptr %p
    #dbg_value(i32 %loaded, !4, !DIExpression(), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "small.c", directory: "/")
!3 = distinct !DISubprogram(name: "small", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 7, scope: !3)
