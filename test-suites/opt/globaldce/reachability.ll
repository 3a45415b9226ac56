; RUN: opt -S -passes=globaldce %s | FileCheck %s --implicit-check-not=dead

$pair = comdat any

; CHECK: @table = internal constant ptr @callee
@table = internal constant ptr @callee
@dead_variable = internal global [2 x i32] zeroinitializer
; CHECK: @partner = linkonce_odr global
@partner = linkonce_odr global i32 0, comdat($pair)

; CHECK: define ptr @root(
define ptr @root() {
  call void @pair()
  ret ptr @table
}

; CHECK: define internal void @callee(
define internal void @callee() {
  ret void
}

; CHECK: define linkonce_odr void @pair(
define linkonce_odr void @pair() comdat {
  ret void
}

define internal void @dead_recursion() {
  call void @dead_recursion()
  ret void
}

; Metadata keeps nothing alive, and must not be left naming what is gone.
; CHECK: !0 = {{(distinct )?}}!{null}
!notes = !{!0}
!0 = !{ptr getelementptr (i8, ptr @dead_variable, i64 4)}
