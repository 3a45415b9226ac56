; An undeclared call is upgraded while an old declaration still holds the name that it needs.
; RUN: opt -S %s | FileCheck %s

declare void @llvm.lifetime.end.p0(i64, ptr)

; CHECK-LABEL: define void @both()
; CHECK-NEXT:    %slot = alloca i32
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %slot)
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %slot)
; CHECK-NEXT:    ret void
define void @both() {
  %slot = alloca i32
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  call void @llvm.lifetime.end(i64 4, ptr %slot)
  ret void
}
