; The tables that simplifycfg builds are what rel-lookup-table-converter takes.
; DEFINE: %{opt} = opt -S -relocation-model=pic -passes='function(simplifycfg<switch-to-lookup>),rel-lookup-table-converter' %s
; RUN: %{opt} -mtriple=x86_64-unknown-linux-gnu | FileCheck %s --check-prefix=X86
; RUN: %{opt} -mtriple=nvptx64-nvidia-cuda | FileCheck %s --check-prefix=NVPTX --implicit-check-not=.rel

; X86: @switch.table.name.rel = private unnamed_addr constant [3 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @zero
; X86: icmp ult i32 %x, 3
; X86: call ptr @llvm.load.relative.i64(ptr @switch.table.name.rel,

; NVPTX: @switch.table.name = private unnamed_addr constant [3 x ptr] [ptr @zero, ptr @one, ptr @two]
; NVPTX: icmp ult i32 %x, 3
; NVPTX: load ptr, ptr %switch.gep

@zero = private unnamed_addr constant [5 x i8] c"zero\00"
@one = private unnamed_addr constant [4 x i8] c"one\00"
@two = private unnamed_addr constant [4 x i8] c"two\00"

define ptr @name(i32 %x) {
entry:
  switch i32 %x, label %exit [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %result = phi ptr [ null, %entry ], [ @zero, %a ], [ @one, %b ], [ @two, %c ]
  ret ptr %result
}
