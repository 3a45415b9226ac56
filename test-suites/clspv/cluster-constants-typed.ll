; RUN: clspv-opt %s -ClusterModuleScopeConstantVars | FileCheck %s
; RUN: clspv-opt %s -ClusterModuleScopeConstantVars -physical-storage-buffers | FileCheck %s --check-prefix=PHYSICAL

; CHECK: @clspv.clustered_constants = internal addrspace(2) constant { [3 x i32] } { [3 x i32] [i32 5, i32 0, i32 0] }
@data = addrspace(2) constant <{ i32, [2 x i32] }> <{ i32 5, [2 x i32] zeroinitializer }>
@__push_constants = addrspace(9) global { i32, i64 } zeroinitializer, !push_constants !{i32 1, i32 9}

; CHECK:      [[FIELD:%[0-9]+]] = getelementptr inbounds { [3 x i32] }, { [3 x i32] } addrspace(2)* @clspv.clustered_constants, i32 0, i32 0
; CHECK-NEXT: getelementptr [3 x i32], [3 x i32] addrspace(2)* [[FIELD]], i32 0, i32 %i

; PHYSICAL:      [[BITS:%[0-9]+]] = load i64, i64 addrspace(9)* getelementptr inbounds ({{.*}} @__push_constants, i32 0, i32 1)
; PHYSICAL-NEXT: [[BASE:%[0-9]+]] = inttoptr i64 [[BITS]] to { [3 x i32] } addrspace(2)*
; PHYSICAL-NEXT: getelementptr inbounds { [3 x i32] }, { [3 x i32] } addrspace(2)* [[BASE]], i32 0, i32 0
define void @f(i32 %i) {
  %at = getelementptr [3 x i32], [3 x i32] addrspace(2)* bitcast (<{ i32, [2 x i32] }> addrspace(2)* @data to [3 x i32] addrspace(2)*), i32 0, i32 %i
  ret void
}
