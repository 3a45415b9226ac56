; llvm.callbr.landingpad must name its callbr, which therefore stays in a register.
; RUN: opt -S -passes=reg2mem %s | FileCheck %s

; CHECK: call i32 @llvm.callbr.landingpad.i32(i32 %out)
define i32 @f() {
entry:
  %out = callbr i32 asm "", "=r,!i"() to label %direct [label %indirect]
direct:
  ret i32 %out
indirect:
  %landed = call i32 @llvm.callbr.landingpad.i32(i32 %out)
  ret i32 %landed
}
