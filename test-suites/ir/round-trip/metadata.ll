; RUN: sed 1d %s > %t && opt -S < %t | diff %t -
; ModuleID = '<stdin>'
source_filename = "<stdin>"

@g = global i32 0, !dbg !0

define void @f(i32 %a) !dbg !21 {
  %slot = alloca i32, align 4, !DIAssignID !27
    #dbg_assign(i32 %a, !26, !DIExpression(), !27, ptr %slot, !DIExpression(), !28)
    #dbg_declare(ptr %slot, !26, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 16), !28)
    #dbg_value(!DIArgList(i32 %a, i32 1), !26, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_stack_value), !28)
    #dbg_label(!30, !28)
  ret void, !dbg !28
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!14}
!odd\20name = !{!15, !16, !17, !18}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", scope: !2, type: !7, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, macros: !5)
!3 = !DIFile(filename: "a.cc", directory: "/", checksumkind: CSK_MD5, checksum: "0123456789abcdef0123456789abcdef")
!4 = !{!0}
!5 = !{!6}
!6 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "N", value: "2")
!7 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 64, elements: !8, identifier: "_S")
!8 = !{!9}
!9 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !7, baseType: !10, offset: 32)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, elements: !12)
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !{!13}
!13 = !DISubrange(count: 1, lowerBound: -1)
!14 = !{i32 2, !"Debug Info Version", i32 3}
!15 = distinct !{!15, null, !"\00text", ptr @g, float 1.000000e+00}
!16 = !DIEnumerator(name: "big", value: 340282366920938463463374607431768211455, isUnsigned: true)
!17 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!15, null})
!18 = !{!19}
!19 = !{!20}
!20 = !{}
!21 = distinct !DISubprogram(name: "f", scope: !22, file: !3, line: 3, type: !23, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !25)
!22 = !DINamespace(name: "n", scope: null)
!23 = !DISubroutineType(types: !24)
!24 = !{null, !11}
!25 = !{!26}
!26 = !DILocalVariable(name: "a", arg: 1, scope: !21, type: !11)
!27 = distinct !DIAssignID()
!28 = !DILocation(line: 4, column: 2, scope: !29)
!29 = !DILexicalBlock(scope: !21, file: !3, line: 4)
!30 = !DILabel(scope: !21, name: "out", file: !3, line: 5)
