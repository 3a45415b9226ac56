; RUN: clspv-opt -S %s --passes=splat-arg | FileCheck %s
; RUN: clspv-opt -S %s -SplatArg | FileCheck %s

; CHECK-LABEL: @f(
; CHECK-NEXT: [[LANE:%.*]] = insertelement <2 x i8> poison, i8 %low, i64 0
; CHECK-NEXT: [[LOW:%.*]] = shufflevector <2 x i8> [[LANE]], <2 x i8> poison, <2 x i32> zeroinitializer
; CHECK-NEXT: %a = call spir_func <2 x i8> @_Z5clampDv2_cS_S_(<2 x i8> %v, <2 x i8> noundef [[LOW]], <2 x i8> splat (i8 9))
; CHECK-NEXT: %b = call spir_func <3 x float> @_Z3mixDv3_fS_S_(<3 x float> %w, <3 x float> %w, <3 x float> splat (float 5.000000e-01))
; CHECK-NEXT: %c = call <3 x float> @_Z5ldexpDv3_ff(<3 x float> %w, float 1.000000e+00)
; CHECK-NOT:  @_Z5clampDv2_ccc
define void @f(<2 x i8> %v, i8 %low, <3 x float> %w) {
  %a = call <2 x i8> @_Z5clampDv2_ccc(<2 x i8> %v, i8 noundef signext %low, i8 signext 9)
  %b = call <3 x float> @_Z3mixDv3_fS_f(<3 x float> %w, <3 x float> %w, float 0.5)
  %c = call <3 x float> @_Z5ldexpDv3_ff(<3 x float> %w, float 1.0)
  ret void
}

declare <2 x i8> @_Z5clampDv2_ccc(<2 x i8>, i8, i8)
declare <3 x float> @_Z3mixDv3_fS_f(<3 x float>, <3 x float>, float)
declare <3 x float> @_Z5ldexpDv3_ff(<3 x float>, float)
