; RUN: opt -S -mtriple=x86_64-linux -mcpu=znver2 -mattr=avx,-fma %s | FileCheck %s
; CHECK: target datalayout = "e-m:e-p270:32:32-{{.*}}-S128"
; CHECK: target triple = "x86_64-unknown-linux"
; CHECK: alloca i64, align 8
; CHECK: attributes #0 = { "target-cpu"="znver2" "target-features"="+avx,-fma" }
; CHECK: attributes #1 = { "target-cpu"="core2" "target-features"="+aes,+avx,-fma" }

; RUN: opt -S -mtriple=x86_64-linux -data-layout=i64:128 %s | FileCheck %s --check-prefix=LAYOUT
; LAYOUT: target datalayout = "i64:128"
; LAYOUT: alloca i64, align 16

define void @plain() {
  %slot = alloca i64
  ret void
}

declare void @tuned() "target-cpu"="core2" "target-features"="+aes"
