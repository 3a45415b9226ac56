; RUN: opt -S -passes=instsimplify %s | FileCheck %s

; CHECK-LABEL: @both_wrap_flags(
; CHECK-NEXT: ret i1 false
define i1 @both_wrap_flags(i8 %x) {
  %sum = add nuw nsw i8 %x, 10
  %low = icmp slt i8 %sum, -118
  ret i1 %low
}

; CHECK-LABEL: @at_least_one(
; CHECK: ret float %max
define float @at_least_one(float %x) {
  %max = call float @llvm.maxnum.f32(float %x, float 1.0)
  %abs = call float @llvm.fabs.f32(float %max)
  ret float %abs
}

; CHECK-LABEL: @may_be_negative_zero(
; CHECK: ret float %abs
define float @may_be_negative_zero(float %x) {
  %max = call float @llvm.maxnum.f32(float %x, float 0.0)
  %abs = call float @llvm.fabs.f32(float %max)
  ret float %abs
}

; CHECK-LABEL: @only_undefined_bytes(
; CHECK-NEXT: ret i32 undef
define i32 @only_undefined_bytes() {
  %bytes = call i32 @llvm.amdgcn.perm(i32 undef, i32 1, i32 u0x04050607)
  ret i32 %bytes
}

; CHECK-LABEL: @undefined_rival(
; CHECK-NEXT: ret float 2.0
define float @undefined_rival() {
  %max = call float @llvm.nvvm.fmax.f(float undef, float 2.0)
  ret float %max
}
