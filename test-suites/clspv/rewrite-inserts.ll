; RUN: clspv-opt -S %s --passes=rewrite-inserts-pass -hack-inserts | FileCheck %s
; RUN: clspv-opt -S %s -RewriteInserts -hack-inserts | FileCheck %s

; CHECK-LABEL: @complete(
; CHECK-NEXT: %1 = call <2 x float> @_Z25clspv.composite_construct.0(float %a, float 1.000000e+00)
; CHECK-NEXT: ret <2 x float> %1
define <2 x float> @complete(float %a) {
  %x = insertelement <2 x float> poison, float %a, i32 0
  %y = insertelement <2 x float> %x, float 1.0, i32 1
  ret <2 x float> %y
}

; CHECK-LABEL: @partial(
; CHECK-NEXT: %1 = extractvalue { i8, i8, i8 } %s, 1
; CHECK-NEXT: %2 = call { i8, i8, i8 } @_Z25clspv.composite_construct.1(i8 4, i8 %1, i8 %a)
; CHECK-NEXT: ret { i8, i8, i8 } %2
define { i8, i8, i8 } @partial({ i8, i8, i8 } %s, i8 %a) {
  %x = insertvalue { i8, i8, i8 } %s, i8 %a, 2
  %y = insertvalue { i8, i8, i8 } %x, i8 4, 0
  ret { i8, i8, i8 } %y
}

; CHECK-LABEL: @bytes(
; CHECK-NEXT: insertelement
define <1 x i8> @bytes(i8 %a) {
  %x = insertelement <1 x i8> poison, i8 %a, i32 0
  ret <1 x i8> %x
}
