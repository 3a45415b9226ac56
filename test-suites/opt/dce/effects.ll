; RUN: opt -S -passes=dce %s | FileCheck %s

declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @may_spin(i32) memory(none) nounwind
declare i32 @may_throw(i32) memory(none) willreturn
declare ptr @allocate(i64) allockind("alloc,uninitialized")

; CHECK-LABEL: define void @unused(
; CHECK-NEXT: call i32 @may_spin(
; CHECK-NEXT: call i32 @may_throw(
; CHECK-NEXT: load volatile
; CHECK-NEXT: call void @llvm.assume(i1 %c)
; CHECK-NEXT: ret void
define void @unused(ptr %p, i1 %c) {
  %read = load i32, ptr %p
  %chain = call i32 @pure(i32 %read)
  call ptr @allocate(i64 8)
  call i32 @may_spin(i32 0)
  call i32 @may_throw(i32 0)
  load volatile i32, ptr %p
  call void @llvm.assume(i1 true)
  call void @llvm.assume(i1 %c)
  ret void
}
