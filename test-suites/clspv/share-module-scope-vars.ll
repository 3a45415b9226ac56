; RUN: clspv-opt -S %s --passes=share-module-scope-vars | FileCheck %s
; RUN: clspv-opt -S %s -ShareModuleScopeVariablesPass | FileCheck %s

; CHECK:      @first = addrspace(3) global i32 undef, align 16
; CHECK-NEXT: @helpers = addrspace(3) global i32 undef
; CHECK-NEXT: @float = addrspace(3) global float undef
@first = addrspace(3) global i32 undef, align 4
@helpers = addrspace(3) global i32 undef
@second = addrspace(3) global i32 undef, align 16
@float = addrspace(3) global float undef

define void @helper() {
  store i32 0, ptr addrspace(3) @helpers
  ret void
}

define spir_kernel void @one() {
  store i32 1, ptr addrspace(3) @first
  call void @helper()
  ret void
}

; CHECK-LABEL: @two(
; CHECK-NEXT: store i32 2, ptr addrspace(3) @first
define spir_kernel void @two() {
  store i32 2, ptr addrspace(3) @second
  store float 2.0, ptr addrspace(3) @float
  ret void
}
