; RUN: not opt -disable-output %s 2>&1 | FileCheck %s

define void @attachments(ptr %p, i1 %c) {
; CHECK: Intervals are overlapping
  %a = load i8, ptr %p, !range !{i8 0, i8 4, i8 2, i8 8}
; CHECK: nonnull applies only to pointer types
  %b = load i8, ptr %p, !nonnull !{}
; CHECK: align metadata value must be a power of 2!
  %d = load ptr, ptr %p, !align !{i64 3}
; CHECK: Did not see access type in access path!
  store i8 0, ptr %p, !tbaa !{!1, !2, i64 0}
; CHECK: scope must have two or three operands
  store i8 0, ptr %p, !noalias !{!0}
; CHECK: atomic memory access' operand must have a power-of-two size
  store atomic i24 0, ptr %p release, align 4
; CHECK: Wrong number of operands
  %e = select i1 %c, i8 0, i8 1, !prof !{!"branch_weights", i32 1}
  ret void
}

define void @intrinsics(ptr %p, i1 %c, <4 x i8> %v) {
; CHECK: immarg operand has non-immediate parameter
  %a = call i8 @llvm.ctlz.i8(i8 0, i1 %c)
; CHECK: Intrinsic has incorrect return type!
  %b = call i16 @llvm.sqrt.i16(i16 0)
; CHECK: Intrinsic has incorrect argument type!
  %h = call i8 @llvm.vector.reduce.fmax.v4i8(<4 x i8> %v)
; CHECK: bswap must be an even number of bytes
  %d = call i8 @llvm.bswap.i8(i8 0)
; CHECK: llvm.lifetime.start/end can only be used on alloca or poison
  call void @llvm.lifetime.start.p0(ptr %p)
; CHECK: vector_extract would overrun.
  %e = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %v, i64 4)
; CHECK: invalid rounding mode argument
  %f = call float @llvm.experimental.constrained.sqrt.f32(float 0.0, metadata !"round.up", metadata !"fpexcept.strict")
; CHECK: tags must be valid attribute names
  call void @llvm.assume(i1 true) [ "tidy"() ]
; CHECK: Enclosing function does not use GC.
  call void @llvm.gcwrite(ptr %p, ptr %p, ptr %p)
; CHECK: Loop intrinsic must have a convergencectrl token operand.
  %g = call token @llvm.experimental.convergence.loop()
  ret void
}

declare i16 @llvm.sqrt.i16(i16)

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
