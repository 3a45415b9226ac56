; An order of uses that reading would not give is written out on request, and survives another reading.
; RUN: opt -S -preserve-ll-uselistorder %s | opt -S -preserve-ll-uselistorder | FileCheck %s
; RUN: opt -S %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not=uselistorder

@early = global ptr @shared
@shared = global i8 0
@late = global ptr @shared

; PLAIN:      define i8 @f
; CHECK:      ; uselistorder directives
; CHECK-NEXT:   uselistorder i8 %a, { 1, 0 }
; CHECK-NEXT:   uselistorder label %loop, { 1, 0 }
; CHECK-NEXT:   uselistorder i8 %next, { 2, 0, 1 }
; CHECK-NEXT: }
define i8 @f(i8 %a, i1 %again) {
entry:
  br label %loop

loop:
  %sum = phi i8 [ %a, %entry ], [ %next, %loop ]
  %next = add i8 %sum, %a
  store i8 %next, ptr @shared
  br i1 %again, label %loop, label %exit

exit:
  ret i8 %next

  uselistorder i8 %next, { 2, 0, 1 }
  uselistorder label %loop, { 1, 0 }
  uselistorder i8 %a, { 1, 0 }
}

; CHECK: uselistorder ptr @shared, { 1, 2, 0 }
uselistorder ptr @shared, { 1, 2, 0 }
