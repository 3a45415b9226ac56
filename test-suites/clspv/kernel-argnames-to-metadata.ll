; RUN: clspv-opt -S %s --passes=kernel-argnames-to-metadata | FileCheck %s
; RUN: clspv-opt -S %s -KernelArgNamesToMetadata | FileCheck %s

; CHECK: define spir_kernel void @f(i8 %a, i8 %0, ptr %"b c") !kernel_arg_name !0
; CHECK: !0 = !{!"a", !"", !"b c"}
define spir_kernel void @f(i8 %a, i8, ptr %"b c") {
  ret void
}
