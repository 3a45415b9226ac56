; RUN: opt -S -passes=simplifycfg %s | FileCheck %s

declare void @use()

; CHECK-LABEL: @multiplied(
; CHECK: br i1 %or.cond, label %body, label %exit, !prof [[BOTH:![0-9]+]]
define void @multiplied(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  br i1 %a, label %second, label %exit, !prof !{!"branch_weights", i32 1, i32 2}
second:
  %b = icmp sgt i32 %y, 0
  br i1 %b, label %body, label %exit, !prof !{!"branch_weights", i32 3, i32 4}
body:
  call void @use()
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @predictable_branch_stays(
; CHECK: phi i32
define i32 @predictable_branch_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %join, !prof !{!"branch_weights", i32 1, i32 1000}
rare:
  %up = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %up, %rare ], [ %x, %entry ]
  ret i32 %result
}

; CHECK: [[BOTH]] = !{!"branch_weights", i32 3, i32 18}
