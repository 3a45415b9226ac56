; RUN: clspv-opt -S %s --passes=strip-freeze | FileCheck %s
; RUN: clspv-opt -S %s -StripFreeze | FileCheck %s

; CHECK:      define i8 @f(i8 %a)
; CHECK-NEXT: ret i8 %a
define i8 @f(i8 %a) noinline optnone {
  %once = freeze i8 %a
  %twice = freeze i8 %once
  ret i8 %twice
}
