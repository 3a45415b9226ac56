; Which tables are converted.
; RUN: opt -S -passes=rel-lookup-table-converter -mtriple=x86_64-linux -relocation-model=pic %s | FileCheck %s

@text = private constant [8 x i8] c"abcdefg\00"
@counter = internal global i32 0
@exported = constant i32 1

; Only the field that is read goes into the new table, and a pointer may be into the middle of a global.
; CHECK: @records.rel = private unnamed_addr constant [2 x i32] [{{.*}}(ptr @text to i64){{.*}}(ptr getelementptr (i8, ptr @text, i64 3) to i64)
@records = private constant [2 x { ptr, i64 }] [{ ptr, i64 } { ptr @text, i64 7 }, { ptr, i64 } { ptr getelementptr (i8, ptr @text, i64 3), i64 4 }]

; CHECK-NEXT: @to_mutable =
; CHECK-NEXT: @to_exported =
; CHECK-NEXT: @with_null =
; CHECK-NEXT: @read_twice =
; CHECK-NEXT: @read_volatile =
@to_mutable = private constant [2 x ptr] [ptr @text, ptr @counter]
@to_exported = private constant [2 x ptr] [ptr @text, ptr @exported]
@with_null = private constant [2 x ptr] [ptr @text, ptr null]
@read_twice = private constant [2 x ptr] [ptr @text, ptr @text]
@read_volatile = private constant [2 x ptr] [ptr @text, ptr @text]

declare void @use(...)

; CHECK-LABEL: define void @lookups(
; CHECK: call ptr @llvm.load.relative.i32(ptr @records.rel,
; CHECK-NOT: call ptr @llvm.load.relative
define void @lookups(i32 %i) {
  %a.slot = getelementptr { ptr, i64 }, ptr @records, i32 %i
  %a = load ptr, ptr %a.slot
  %b.slot = getelementptr ptr, ptr @to_mutable, i32 %i
  %b = load ptr, ptr %b.slot
  %c.slot = getelementptr ptr, ptr @to_exported, i32 %i
  %c = load ptr, ptr %c.slot
  %d.slot = getelementptr ptr, ptr @with_null, i32 %i
  %d = load ptr, ptr %d.slot
  %e.slot = getelementptr ptr, ptr @read_twice, i32 %i
  %e = load ptr, ptr %e.slot
  %f.slot = getelementptr ptr, ptr @read_volatile, i32 %i
  %f = load volatile ptr, ptr %f.slot
  call void (...) @use(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f, ptr @read_twice)
  ret void
}
