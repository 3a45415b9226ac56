; RUN: opt -S -passes=constmerge %s | FileCheck %s

; CHECK-NOT: @copy =
; CHECK: @original = unnamed_addr constant i32 7, align 16
@copy = private unnamed_addr constant i32 7, align 16
@original = unnamed_addr constant i32 7, align 4

; Both addresses matter, and a variable may change.
@first = internal constant i32 8
@second = internal constant i32 8
@variable = internal unnamed_addr global i32 7

; CHECK: @uses = global [4 x ptr] [ptr @original, ptr @first, ptr @second, ptr @variable]
@uses = global [4 x ptr] [ptr @copy, ptr @first, ptr @second, ptr @variable]
