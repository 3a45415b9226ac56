; RUN: opt -S -passes=mem2reg %s | FileCheck %s --implicit-check-not=alloca

; CHECK-LABEL: define i32 @sum(
; CHECK: head:
; CHECK-NEXT: %i.0 = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT: %total.0 = phi i32 [ 0, %entry ], [ %more, %body ]
; CHECK: %more = add i32 %total.0, %i.0
; CHECK: ret i32 %total.0
define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  call void @llvm.lifetime.start.p0(ptr %i)
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, %n
  br i1 %go, label %body, label %done
body:
  %before = load i32, ptr %total
  %more = add i32 %before, %now
  store i32 %more, ptr %total
  %next = add i32 %now, 1
  store i32 %next, ptr %i
  br label %head
done:
  %result = load i32, ptr %total
  ret i32 %result
}

; An argument may be poison, so it cannot stand for the undef of the other path.
; CHECK-LABEL: define i8 @sometimes(
; CHECK: %slot.0 = phi i8 [ %x, %set ], [ undef, %entry ], [ poison, %orphan ]
define i8 @sometimes(i1 %c, i8 %x) {
entry:
  %slot = alloca i8
  br i1 %c, label %set, label %join
set:
  store i8 %x, ptr %slot
  br label %join
orphan:
  br label %join
join:
  %v = load i8, ptr %slot
  ret i8 %v
}

; CHECK-LABEL: define i8 @kept(
; CHECK-NEXT: %watched = alloca i8
; CHECK-NEXT: %punned = alloca i16
define i8 @kept() {
  %watched = alloca i8
  %punned = alloca i16
  store volatile i8 1, ptr %watched
  store i16 2, ptr %punned
  %v = load i8, ptr %punned
  ret i8 %v
}
