; RUN: clspv-opt %s --passes=cluster-constants | FileCheck %s --implicit-check-not=@unused

; Equal data is shared, alignment becomes padding, and @mixed is kept in both of the types that it is used as.
; CHECK: @pointer = global ptr addrspace(2) getelementptr inbounds ([[ALL:{.*}]], ptr addrspace(2) @clspv.clustered_constants, i32 0, i32 2)
; CHECK: @clspv.clustered_constants = internal addrspace(2) constant [[ALL]] {
; CHECK-SAME: [2 x i8] c"\01\02", [3 x i16] zeroinitializer, i32 7,
; CHECK-SAME: { i16, [3 x i16] } { i16 1, [3 x i16] [i16 2, i16 3, i16 4] },
; CHECK-SAME: [2 x [2 x i16]] {{\[}}[2 x i16] [i16 1, i16 2], [2 x i16] [i16 3, i16 4]] }, align 8
@bytes = addrspace(2) constant [2 x i8] c"\01\02"
@twin = addrspace(2) constant [2 x i8] c"\01\02"
@aligned = addrspace(2) constant i32 7, align 8
@unused = addrspace(2) constant i32 9
@mixed = addrspace(2) constant { i16, [3 x i16] } { i16 1, [3 x i16] [i16 2, i16 3, i16 4] }
@pointer = global ptr addrspace(2) @aligned

; CHECK-LABEL: @both_types(
; CHECK-NEXT: [[COPY:%[0-9]+]] = getelementptr inbounds [[ALL]], ptr addrspace(2) @clspv.clustered_constants, i32 0, i32 4
; CHECK-NEXT: getelementptr [2 x [2 x i16]], ptr addrspace(2) [[COPY]], i32 0, i32 %i
; CHECK-NEXT: [[OWN:%[0-9]+]] = getelementptr inbounds [[ALL]], ptr addrspace(2) @clspv.clustered_constants, i32 0, i32 3
; CHECK-NEXT: load i16, ptr addrspace(2) [[OWN]]
define void @both_types(i32 %i) {
  %row = getelementptr [2 x [2 x i16]], ptr addrspace(2) @mixed, i32 0, i32 %i
  %first = load i16, ptr addrspace(2) @mixed
  ret void
}

; CHECK-LABEL: @expression_in_phi(
; CHECK:      [[BASE:%[0-9]+]] = getelementptr inbounds [[ALL]], ptr addrspace(2) @clspv.clustered_constants, i32 0, i32 0
; CHECK-NEXT: [[SECOND:%[0-9]+]] = getelementptr i8, ptr addrspace(2) [[BASE]], i32 1
; CHECK:      other:
; CHECK-NEXT: [[TWIN:%[0-9]+]] = getelementptr inbounds [[ALL]], ptr addrspace(2) @clspv.clustered_constants, i32 0, i32 0
; CHECK:      phi ptr addrspace(2) [ [[SECOND]], %entry ], [ [[TWIN]], %other ]
define void @expression_in_phi(i1 %c) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr addrspace(2) [ getelementptr (i8, ptr addrspace(2) @bytes, i32 1), %entry ], [ @twin, %other ]
  ret void
}
