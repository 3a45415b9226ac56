; RUN: clspv-opt -S %s --passes=undo-truncate-to-odd-integer | FileCheck %s
; RUN: clspv-opt -S %s -UndoTruncateToOddInteger | FileCheck %s

; CHECK-LABEL: @loop(
; CHECK:      [[START:%[0-9]+]] = and i32 %a, 7
; CHECK:      [[I:%[0-9]+]] = phi i32 [ [[START]], %entry ], [ [[NEXT:%[0-9]+]], %loop ]
; CHECK-NEXT: [[SUM:%[0-9]+]] = add i32 [[I]], 7
; CHECK-NEXT: [[NEXT]] = and i32 [[SUM]], 7
; CHECK-NEXT: switch i32 [[NEXT]], label %loop [
; CHECK-NEXT:   i32 4, label %exit
; CHECK:      ret i32 [[NEXT]]
define i32 @loop(i32 %a) {
entry:
  %start = trunc i32 %a to i3
  br label %loop
loop:
  %i = phi i3 [ %start, %entry ], [ %next, %loop ]
  %next = add i3 %i, -1
  switch i3 %next, label %loop [ i3 -4, label %exit ]
exit:
  %wide = zext i3 %next to i32
  ret i32 %wide
}

; A signed operation needs its operands' signs in the wide type.
; CHECK-LABEL: @signed(
; CHECK-NEXT: %1 = and i8 %a, 31
; CHECK-NEXT: %2 = shl i8 %1, 3
; CHECK-NEXT: %3 = ashr i8 %2, 3
; CHECK-NEXT: %less = icmp slt i8 %3, -2
define i1 @signed(i8 %a) {
  %narrow = trunc i8 %a to i5
  %less = icmp slt i5 %narrow, -2
  ret i1 %less
}

; What is stored must keep its type.
; CHECK-LABEL: @border(
; CHECK-NEXT: %1 = and i64 %a, 16777215
; CHECK-NEXT: %2 = trunc i64 %1 to i24
; CHECK-NEXT: store i24 %2, ptr %p
define void @border(i64 %a, ptr %p) {
  %narrow = trunc i64 %a to i24
  store i24 %narrow, ptr %p
  ret void
}
