; Switches become branches, and a loop with several entries gets one.
; RUN: opt -S -passes=structurizecfg %s | FileCheck %s --implicit-check-not='switch '

declare void @use(i32)

; CHECK-LABEL: @cases(
; CHECK: LeafBlock:
; CHECK: Flow:
define void @cases(i32 %n) {
entry:
  switch i32 %n, label %exit [ i32 1, label %one
                               i32 7, label %seven ]
one:
  call void @use(i32 1)
  br label %exit
seven:
  call void @use(i32 7)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @two_entries(
; CHECK: irr.guard:
define void @two_entries(i1 %c, i1 %again) {
entry:
  br i1 %c, label %first, label %second
first:
  call void @use(i32 1)
  br label %second
second:
  call void @use(i32 2)
  br i1 %again, label %first, label %exit
exit:
  ret void
}

; An edge from unreachable code is no entry.
; CHECK-LABEL: @dead_entry(
; CHECK-NOT: irr.guard
; CHECK: ret void
define void @dead_entry(i32 %n, i1 %again) {
entry:
  br label %header
header:
  %next = add i32 %n, 1
  br label %latch
dead:
  br label %latch
latch:
  call void @use(i32 %next)
  br i1 %again, label %header, label %exit
exit:
  ret void
}

; The result of an invoke cannot be negated in its own block.
; CHECK-LABEL: @invoke_decides(
; CHECK: returned:
; CHECK-NEXT: %c.inv = xor i1 %c, true
define void @invoke_decides(ptr %ask) personality ptr @use {
entry:
  %c = invoke i1 %ask() to label %returned unwind label %pad
returned:
  br i1 %c, label %then, label %else
then:
  call void @use(i32 0)
  br label %exit
else:
  call void @use(i32 1)
  br label %exit
exit:
  ret void
pad:
  %caught = landingpad ptr cleanup
  ret void
}
