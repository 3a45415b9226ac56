; An undef lane must not become poison.
; RUN: opt -S -passes=sccp %s | FileCheck %s --implicit-check-not='ret {{.*}}poison'

; CHECK-LABEL: @undef_first(
define <2 x i8> @undef_first(i1 %c) {
  %v = select i1 %c, <2 x i8> undef, <2 x i8> <i8 1, i8 poison>
  ret <2 x i8> %v
}

; CHECK-LABEL: @undef_second(
define <2 x float> @undef_second(i1 %c) {
  %v = select i1 %c, <2 x float> <float 1.0, float poison>, <2 x float> undef
  ret <2 x float> %v
}
