; RUN: opt -S -passes=dce %s | FileCheck %s

; CHECK-LABEL: @unused_sum(
; CHECK-NEXT: ret i32 %a
define i32 @unused_sum(i32 %a) {
  %sum = add i32 %a, 1
  ret i32 %a
}
