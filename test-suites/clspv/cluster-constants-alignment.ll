; A variable with no stated alignment has its type's, and keeps it beside one that states less.
; RUN: clspv-opt %s --passes=cluster-constants | FileCheck %s

target datalayout = "e-p:32:32-i64:64"

; CHECK: @clspv.clustered_constants = {{.*}} { [3 x i8] c"abc", i64 5 }, align 8
@text = addrspace(2) constant [3 x i8] c"abc", align 1
@wide = addrspace(2) constant i64 5

define i64 @read() {
  %letter = load i8, ptr addrspace(2) @text
  %number = load i64, ptr addrspace(2) @wide, align 8
  ret i64 %number
}
