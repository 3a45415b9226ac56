; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_90 | FileCheck %s
; What is declared, and how.

; CHECK:      .extern .func (.param .align 16 .b8 func_retval0[16]) elsewhere
; CHECK-NEXT: (
; CHECK-NEXT:   .param .align 2 .b8 elsewhere_param_0[2],
; CHECK-NEXT:   .param .b32 elsewhere_param_1
; CHECK-NEXT: )
declare <4 x i32> @elsewhere(half, i8)

; CHECK:      .visible .global .align 4 .u32 first = 5;
; CHECK-NEXT: .visible .global .align 8 .u64 links[2] = {generic(first)+4, 0};
; CHECK-NEXT: .const .align 2 .b8 table_$_0[6] = {1, 0, 2, 1};
; CHECK-NEXT: // tile has been demoted
@links = addrspace(1) global [2 x ptr] [ptr getelementptr (i8, ptr @first, i64 4), ptr null]
@first = global i32 5
@table.0 = internal addrspace(4) constant [3 x i16] [i16 1, i16 258, i16 0]
@tile = internal addrspace(3) global <4 x i32> undef

; CHECK:      .visible .entry bounded(
; CHECK-NEXT:   .param .u8 bounded_param_0,
; CHECK-NEXT:   .param .u64 .ptr .global .align 8 bounded_param_1
; CHECK-NEXT: )
; CHECK-NEXT: .maxntid 128, 2
; CHECK-NEXT: .minnctapersm 4
; CHECK-NEXT: .explicitcluster
; CHECK-NEXT: .reqnctapercluster 2
; CHECK:      .shared .align 16 .b8 tile[16];
define ptx_kernel void @bounded(i8 %byte, ptr addrspace(1) align 8 %unused) "nvvm.maxntid"="128,2" "nvvm.minctasm"="4" "nvvm.cluster_dim"="2" {
  %v = call <4 x i32> @elsewhere(half 1.0, i8 %byte)
  store <4 x i32> %v, ptr addrspace(3) @tile
  ret void
}
