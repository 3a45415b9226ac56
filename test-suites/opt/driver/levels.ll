; RUN: opt -S -O1 %s | FileCheck %s
; RUN: opt -S -passes='default<O1>' %s | FileCheck %s
; RUN: opt -S -O0 %s | FileCheck %s --check-prefix=NONE
; RUN: opt --help | FileCheck %s --check-prefix=HELP
; RUN: not opt -passes='default<fast>' %s 2>&1 | FileCheck %s --check-prefix=BAD

; HELP: -O1 {{.*}}not LLVM's pipeline
; BAD: invalid optimization level 'fast'

; NONE-LABEL: @larger(
; NONE: alloca

; CHECK-LABEL: @larger(
; CHECK-NEXT: entry:
; CHECK-NEXT: %less = icmp slt i32 %a, %b
; CHECK-NEXT: [[RESULT:%.*]] = select i1 %less, i32 %b, i32 %a
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @larger(i32 %a, i32 %b) {
entry:
  %result = alloca i32
  store i32 %a, ptr %result
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %exit
then:
  %same = add i32 %b, 0
  store i32 %same, ptr %result
  br label %exit
exit:
  %value = load i32, ptr %result
  ret i32 %value
}
