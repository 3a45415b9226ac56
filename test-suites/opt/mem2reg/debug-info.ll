; A declared variable gets a value at each store and each phi.
; RUN: opt -S -passes=mem2reg %s | FileCheck %s --implicit-check-not=dbg_declare

; CHECK: #dbg_value(i32 1, [[VARIABLE:![0-9]+]], !DIExpression(), [[NOWHERE:![0-9]+]])
; CHECK: #dbg_value(i32 2, [[VARIABLE]],
; CHECK: %v.0 = phi
; CHECK-NEXT: #dbg_value(i32 %v.0, [[VARIABLE]],
; CHECK: [[NOWHERE]] = !DILocation(line: 0,
define i32 @small(i1 %c) !dbg !3 {
entry:
  %v = alloca i32
    #dbg_declare(ptr %v, !4, !DIExpression(), !5)
  store i32 1, ptr %v
  br i1 %c, label %again, label %done
again:
  store i32 2, ptr %v
  br label %done
done:
  %result = load i32, ptr %v
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "small.c", directory: "/")
!3 = distinct !DISubprogram(name: "small", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 7, scope: !3)
