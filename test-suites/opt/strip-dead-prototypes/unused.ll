; RUN: opt -S -passes=strip-dead-prototypes %s | FileCheck %s --implicit-check-not=@unused

@unused_variable = external global i32
declare void @unused_function()

; CHECK: declare void @called()
declare void @called()

; CHECK: define internal void @defined()
define internal void @defined() {
  call void @called()
  ret void
}
