; A variable that is never touched loses its memory, and keeps its declaration.
; RUN: opt -S -passes=mem2reg %s | FileCheck %s --implicit-check-not=alloca
; RUN: opt -S -passes=sroa %s | FileCheck %s --implicit-check-not=alloca

; CHECK: #dbg_declare(ptr poison,
define void @f() !dbg !2 {
  %v = alloca i32
    #dbg_declare(ptr %v, !DILocalVariable(name: "v", scope: !2), !DIExpression(), !DILocation(line: 7, scope: !2))
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !DIFile(filename: "f.c", directory: "/"))
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
