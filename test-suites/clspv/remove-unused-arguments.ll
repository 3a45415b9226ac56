; RUN: clspv-opt -S %s --passes=remove-unused-arguments | FileCheck %s
; RUN: clspv-opt -S %s -RemoveUnusedArguments | FileCheck %s

; CHECK:      define spir_kernel void @kernel(i32 %a, i32 %unused) {
; CHECK-NEXT:   %r = call spir_func i32 @outer(i32 noundef %a)
define spir_kernel void @kernel(i32 %a, i32 %unused) {
  %r = call spir_func i32 @outer(i8 signext 0, i32 noundef %a)
  ret void
}

; Its other callers are unknown.
; CHECK: define void @escapes(i32 %unused)
@table = global ptr @escapes
define void @escapes(i32 %unused) {
  ret void
}

; CHECK:      define void @inner() {
; CHECK:      define internal spir_func i32 @outer(i32 %kept) {
; CHECK-NEXT:   call void @inner()
define internal spir_func i32 @outer(i8 signext %passed, i32 %kept) {
  call void @inner(i8 %passed)
  ret i32 %kept
}

define void @inner(i8 %unused) {
  ret void
}
