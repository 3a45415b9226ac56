; RUN: opt -disable-output %s 2>&1 | FileCheck %s

; CHECK: invalid base type
; CHECK: array types must have a base type
; CHECK: invalid tag
; CHECK: !dbg attachment points at wrong subprogram for function
define void @wrong_scope() !dbg !3 {
  ret void, !dbg !DILocation(line: 1, scope: !4)
}

; CHECK: fragment covers entire variable
; CHECK: conflicting debug info for argument
; CHECK: inlinable function call in a function with debug info must have a !dbg location
define void @records(i8 %a) !dbg !4 {
    #dbg_value(i8 %a, !DILocalVariable(name: "a", arg: 1, scope: !4, type: !5), !DIExpression(DW_OP_LLVM_fragment, 0, 8), !6)
    #dbg_value(i8 %a, !DILocalVariable(name: "b", arg: 1, scope: !4, type: !5), !DIExpression(), !6)
  call void @wrong_scope()
  ret void
}

; CHECK: DVRAssign not in same function as inst
define void @assigns(ptr %p) {
  store i8 0, ptr %p, !DIAssignID !11
  ret void
}
define void @describes(ptr %p) {
    #dbg_assign(i8 0, !DILocalVariable(name: "c", scope: !4), !DIExpression(), !11, ptr %p, !DIExpression(), !6)
  ret void
}
!11 = distinct !DIAssignID()

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, retainedTypes: !{!7, !8, !9})
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "wrong_scope", unit: !1)
!4 = distinct !DISubprogram(name: "records", unit: !10)
!5 = !DIBasicType(name: "char", size: 8)
!6 = !DILocation(line: 1, scope: !4)
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)

; CHECK: warning: ignoring invalid debug info
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !2)
!8 = !DICompositeType(tag: DW_TAG_array_type)
!9 = !DIBasicType(tag: DW_TAG_member)
