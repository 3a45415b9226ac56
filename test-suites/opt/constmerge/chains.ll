; Merging two constants makes those that point to them equal, and erasing one leaves others unused.
; RUN: opt -S -passes=constmerge %s | FileCheck %s --implicit-check-not=@

; CHECK: @uses = global [2 x ptr] [ptr @outer.b, ptr @outer.b]
; CHECK: @outer.b = private unnamed_addr constant { ptr, i32 } { ptr @inner.b, i32 1 }
; CHECK: @inner.b = private unnamed_addr constant i32 7
@uses = global [2 x ptr] [ptr @outer.a, ptr @outer.b]
@outer.a = private unnamed_addr constant { ptr, i32 } { ptr @inner.a, i32 1 }
@outer.b = private unnamed_addr constant { ptr, i32 } { ptr @inner.b, i32 1 }
@inner.a = private unnamed_addr constant i32 7
@inner.b = private unnamed_addr constant i32 7

@last = private constant i32 9
@middle = private constant ptr @last
@unused = private constant ptr @middle
