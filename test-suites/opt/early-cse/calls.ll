; RUN: opt -S -passes=early-cse %s | FileCheck %s

declare void @write(ptr) memory(argmem: write) nounwind willreturn
declare i32 @read(ptr) memory(read) nounwind willreturn
declare void @use(i32, i32)

; CHECK-LABEL: @repeated_write(
; CHECK-NEXT: call void @write
; CHECK-NEXT: ret void
define void @repeated_write(ptr %p) {
  call void @write(ptr %p)
  call void @write(ptr %p)
  ret void
}

; CHECK-LABEL: @overwritten_between(
; CHECK-COUNT-2: call void @write
define void @overwritten_between(ptr %p, ptr %q) {
  call void @write(ptr %p)
  store i8 0, ptr %q
  call void @write(ptr %p)
  ret void
}

; CHECK-LABEL: @volatile_memset(
; CHECK-COUNT-2: call void @llvm.memset
define void @volatile_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  ret void
}

; CHECK-LABEL: @only_one_is_a_tail_call(
; CHECK: @use(i32 %a, i32 %b)
define void @only_one_is_a_tail_call(ptr %p) {
  %a = tail call i32 @read(ptr %p)
  %b = call i32 @read(ptr %p)
  call void @use(i32 %a, i32 %b)
  ret void
}
