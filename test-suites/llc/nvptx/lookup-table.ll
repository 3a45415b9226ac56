; RUN: opt -mtriple=nvptx64 -relocation-model=pic -passes=rel-lookup-table-converter < %s | llc | FileCheck %s
; A table of pointers stays one on NVPTX, and so compiles.

; CHECK: .u64 table[2] = {generic(zero), generic(one)};
@table = private unnamed_addr constant [2 x ptr] [ptr @zero, ptr @one]
@zero = private unnamed_addr constant [2 x i8] c"0\00"
@one = private unnamed_addr constant [2 x i8] c"1\00"

define ptr @name(i64 %index) {
  %entry = getelementptr inbounds [2 x ptr], ptr @table, i64 0, i64 %index
  %r = load ptr, ptr %entry
  ret ptr %r
}
