; The pass asks the target first.
; DEFINE: %{convert} = opt -S -passes=rel-lookup-table-converter %s
; RUN: %{convert} -mtriple=x86_64-linux -relocation-model=pic | FileCheck %s --check-prefixes=RELATIVE,UNNAMED
; RUN: %{convert} -mtriple=riscv64-linux -relocation-model=pic | FileCheck %s --check-prefixes=RELATIVE,UNNAMED
; RUN: %{convert} -mtriple=aarch64-linux -relocation-model=pic | FileCheck %s --check-prefixes=RELATIVE,NAMED
; RUN: %{convert} -mtriple=x86_64-apple-macosx | FileCheck %s --check-prefixes=RELATIVE,NAMED

; DEFINE: %{unchanged} = FileCheck %s --check-prefix=ABSOLUTE --implicit-check-not=.rel
; RUN: %{convert} -relocation-model=pic | %{unchanged}
; RUN: %{convert} -mtriple=x86_64-linux | %{unchanged}
; RUN: %{convert} -mtriple=x86_64-linux -relocation-model=pic -code-model=large | %{unchanged}
; RUN: %{convert} -mtriple=x86_64-linux-gnux32 -relocation-model=pic | %{unchanged}
; RUN: %{convert} -mtriple=i686-linux -relocation-model=pic | %{unchanged}
; RUN: %{convert} -mtriple=arm64-apple-ios -relocation-model=pic | %{unchanged}
; RUN: %{convert} -mtriple=nvptx64-nvidia-cuda -relocation-model=pic | %{unchanged}

@north = private unnamed_addr constant [2 x i8] c"N\00"
@south = private unnamed_addr constant [2 x i8] c"S\00"
@poles = private constant [2 x ptr] [ptr @north, ptr @south]

; UNNAMED: @north = private unnamed_addr constant
; NAMED: @north = private constant
; RELATIVE: @poles.rel = private unnamed_addr constant [2 x i32]
; RELATIVE-SAME: [i32 trunc (i64 sub (i64 ptrtoint (ptr @north to i64), i64 ptrtoint (ptr @poles.rel to i64)) to i32),
; RELATIVE-SAME: i32 trunc (i64 sub (i64 ptrtoint (ptr @south to i64), i64 ptrtoint (ptr @poles.rel to i64)) to i32)], align 4
; RELATIVE-NOT: @poles =
; RELATIVE: define ptr @pole(i64 %which)
; RELATIVE-NEXT: %reltable.shift = shl i64 %which, 2
; RELATIVE-NEXT: %reltable.intrinsic = call ptr @llvm.load.relative.i64(ptr @poles.rel, i64 %reltable.shift)
; RELATIVE-NEXT: ret ptr %reltable.intrinsic

; ABSOLUTE: @poles = private constant [2 x ptr] [ptr @north, ptr @south]
; ABSOLUTE: %name = load ptr, ptr %slot

define ptr @pole(i64 %which) {
  %slot = getelementptr inbounds [2 x ptr], ptr @poles, i64 0, i64 %which
  %name = load ptr, ptr %slot
  ret ptr %name
}
