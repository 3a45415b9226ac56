; RUN: clspv-opt -S %s --passes=scalarize -hack-phis | FileCheck %s
; RUN: clspv-opt -S %s -Scalarize -hack-phis | FileCheck %s

; CHECK:      loop:
; CHECK-NEXT: [[A:%[0-9]+]] = phi i8 [ 1, %entry ], [ [[OLD_A:%[0-9]+]], %loop ]
; CHECK-NEXT: [[B:%[0-9]+]] = phi float [ undef, %entry ], [ [[OLD_B:%[0-9]+]], %loop ]
; CHECK-NEXT: [[INNER:%[0-9]+]] = insertvalue { float } zeroinitializer, float [[B]], 0
; CHECK-NEXT: [[HALF:%[0-9]+]] = insertvalue { i8, { float } } zeroinitializer, i8 [[A]], 0
; CHECK-NEXT: [[WHOLE:%[0-9]+]] = insertvalue { i8, { float } } [[HALF]], { float } [[INNER]], 1
; CHECK-NEXT: [[OLD_A]] = extractvalue { i8, { float } } [[WHOLE]], 0
; CHECK-NEXT: [[OLD_INNER:%[0-9]+]] = extractvalue { i8, { float } } [[WHOLE]], 1
; CHECK-NEXT: [[OLD_B]] = extractvalue { float } [[OLD_INNER]], 0
define void @f() {
entry:
  br label %loop
loop:
  %state = phi { i8, { float } } [ { i8 1, { float } undef }, %entry ], [ %state, %loop ]
  br label %loop
}
