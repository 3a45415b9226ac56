; A musttail call is hoisted only together with its ret.
; RUN: opt -S -passes='simplifycfg<hoist-common-insts>' %s | FileCheck %s

declare i32 @callee(i1, i32)

; CHECK-LABEL: @alike(
; CHECK-NEXT: musttail call
; CHECK-NEXT: ret i32
define i32 @alike(i1 %c, i32 %x) {
  br i1 %c, label %then, label %else
then:
  %a = musttail call i32 @callee(i1 %c, i32 %x)
  ret i32 %a
else:
  %b = musttail call i32 @callee(i1 %c, i32 %x)
  ret i32 %b
}

; CHECK-LABEL: @unlike_before(
; CHECK-NEXT: br i1 %c
define i32 @unlike_before(i1 %c, i32 %x) {
  br i1 %c, label %then, label %else
then:
  %sum = add i32 %x, 1
  %a = musttail call i32 @callee(i1 %c, i32 %x)
  ret i32 %a
else:
  %product = mul i32 %x, 3
  %b = musttail call i32 @callee(i1 %c, i32 %x)
  ret i32 %b
}
