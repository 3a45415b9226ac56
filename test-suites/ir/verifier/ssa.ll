; RUN: not opt -disable-output %s 2>&1 | FileCheck %s

; CHECK:      Instruction does not dominate all uses!
; CHECK-NEXT:   %late = add i32 1, 2
; CHECK-NEXT:   %early = add i32 %late, 1
; CHECK-NEXT: Only PHI nodes may reference their own value!
; CHECK-NEXT:   %self = add i32 %self, 1
define void @order() {
  %early = add i32 %late, 1
  %late = add i32 1, 2
  %self = add i32 %self, 1
  ret void
}

; Unreachable code may use anything.
define void @unreachable() {
  ret void
dead:
  %self = add i32 %self, 1
  br label %dead
}

; CHECK-NEXT: PHINode should have one entry for each predecessor of its parent basic block!
; CHECK-NEXT:   %short = phi i32 [ 0, %left ]
; CHECK-NEXT: Instruction does not dominate all uses!
; CHECK-NEXT:   %one = add i32 0, 1
; CHECK-NEXT:   %sum = add i32 %one, 1
; CHECK-NEXT: PHI nodes not grouped at top of basic block!
define void @branches(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  %one = add i32 0, 1
  br label %join
join:
  %short = phi i32 [ 0, %left ]
  %sum = add i32 %one, 1
  %late = phi i32 [ %one, %left ], [ 0, %entry ]
  ret void
}

; CHECK: Entry block to function must not have predecessors!
define void @entry_loop() {
entry:
  br label %entry
}

; An invoke has no result on its unwind edge.
; CHECK:      Instruction does not dominate all uses!
; CHECK-NEXT:   %result = invoke i32 @invoked()
define i32 @invoked() personality ptr null {
  %result = invoke i32 @invoked() to label %normal unwind label %pad
normal:
  ret i32 %result
pad:
  %caught = landingpad i8 cleanup
  ret i32 %result
}
; CHECK: error: input module is broken!
