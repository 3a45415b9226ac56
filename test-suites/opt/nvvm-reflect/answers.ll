; RUN: opt -S -mtriple=nvptx64 -mcpu=sm_75 -passes=nvvm-reflect -nvvm-reflect-add OWN=4 < %s | FileCheck %s
; Each call is answered, and the branch that it decides is folded.

@arch = private constant [12 x i8] c"__CUDA_ARCH\00"
@own = private constant [4 x i8] c"OWN\00"

declare i32 @__nvvm_reflect(ptr)

; CHECK-LABEL: define i32 @choose()
; CHECK-NEXT:    br label %new
; CHECK:       new:
; CHECK-NEXT:    ret i32 4
define i32 @choose() {
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %is.new = icmp eq i32 %arch, 750
  br i1 %is.new, label %new, label %old
new:
  %own = call i32 @__nvvm_reflect(ptr @own)
  ret i32 %own
old:
  ret i32 0
}
