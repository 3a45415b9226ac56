; What reading adds, merges and folds.
; RUN: opt -S %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"
; CHECK: target datalayout = "e-p6:32:32-{{.*}}"

%unused = type { i8 }
; CHECK-NOT: %unused

@folded = global i64 add (i64 1, i64 u0xFF)
@kept = global half bitcast (bfloat 1.0 to half)
@bytes = global [2 x i8] [i8 65, i8 0]
@same = global <2 x i1> <i1 1, i1 true>
@cast = global <2 x ptr addrspace(1)> addrspacecast (<2 x ptr> zeroinitializer to <2 x ptr addrspace(1)>)
; CHECK: @folded = global i64 256
; CHECK: @kept = global half bitcast (bfloat 0xR3F80 to half)
; CHECK: @bytes = global [2 x i8] c"A\00"
; CHECK: @same = global <2 x i1> splat (i1 true)
; CHECK: @cast = global <2 x ptr addrspace(1)> <ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1)), ptr

/* Numbers may skip, and an intrinsic needs neither a declaration nor its suffix. */
define i64 @f(i64 %4) readnone memory(read) vscale_range(0, 0) {
  %7 = alloca i128
  %9 = call i64 @llvm.ctpop(i64 %4), !first !1, !second !2
  ret i64 %9
}
; CHECK:      ; Function Attrs: memory(none){{$}}
; CHECK-NEXT: define i64 @f(i64 %0)
; CHECK-NEXT:   %2 = alloca i128, align 16
; CHECK-NEXT:   %3 = call i64 @llvm.ctpop.i64(i64 %0), !first !1, !second !1
; CHECK:      ; Function Attrs: nocallback {{.*}} memory(none)
; CHECK-NEXT: declare i64 @llvm.ctpop.i64(i64)

; CHECK: !DISubrangeType(size: 255, baseType: null, lowerBound: i8 -1, upperBound: i64 3)
!range = !{!5}
!5 = !DISubrangeType(size: i8 -1, lowerBound: i8 -1, upperBound: 3)

!1 = !{!3}
!2 = !{!4}
!3 = !{}
!4 = !{}
