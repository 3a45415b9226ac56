; RUN: clspv-opt -S %s --passes=signed-compare-fixup -hack-scf | FileCheck %s
; RUN: clspv-opt -S %s -SignedCompareFixupPass -hack-scf | FileCheck %s

; RUN: clspv-opt -S %s --passes=signed-compare-fixup | FileCheck %s --check-prefix=OFF
; OFF: icmp sle

; CHECK-LABEL: @compare(
; CHECK-NEXT: %1 = sub i16 %b, %a
; CHECK-NEXT: %2 = and i16 %1, -32768
; CHECK-NEXT: %3 = icmp eq i16 %2, 0
; CHECK-NEXT: %unsigned = icmp ult i16 %a, %b
; CHECK-NEXT: ret i1 %3
define i1 @compare(i16 %a, i16 %b) {
  %signed = icmp sle i16 %a, %b
  %unsigned = icmp ult i16 %a, %b
  ret i1 %signed
}

; CHECK-LABEL: @builtins(
; CHECK-NEXT: %1 = sub i32 %a, 7
; CHECK-NEXT: %2 = sub i32 %1, 1
; CHECK-NEXT: %3 = and i32 %2, -2147483648
; CHECK-NEXT: %4 = icmp eq i32 %3, 0
; CHECK-NEXT: %5 = select i1 %4, i32 7, i32 %a
; CHECK-NEXT: %unsigned = call i32 @_Z3maxjj(i32 %5, i32 1)
define i32 @builtins(i32 %a) {
  %signed = call i32 @_Z3minii(i32 %a, i32 7)
  %unsigned = call i32 @_Z3maxjj(i32 %signed, i32 1)
  ret i32 %unsigned
}

declare i32 @_Z3minii(i32, i32)
declare i32 @_Z3maxjj(i32, i32)
