; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -verify-machineinstrs %s -o - | FileCheck %s

@tile = internal addrspace(3) global [16 x i32] poison, align 16
@table = internal addrspace(4) constant { i8, i32 } { i8 1, i32 2 }

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i16 %count) {
  %shared = load i32, ptr addrspace(3) @tile
  store i32 %shared, ptr addrspace(1) %out
  ret void
}

; CHECK: .amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
; CHECK: .amdhsa_kernel kernel
; CHECK-NEXT: .amdhsa_group_segment_fixed_size 64
; CHECK-NEXT: .amdhsa_private_segment_fixed_size 0
; CHECK-NEXT: .amdhsa_kernarg_size 272
; CHECK-NEXT: .amdhsa_user_sgpr_count 14
; CHECK: table:
; CHECK-NEXT: .byte 1
; CHECK-NEXT: .zero 3
; CHECK-NEXT: .long 2
; CHECK: .name: count
; CHECK-NEXT: .offset: 8
; CHECK-NEXT: .size: 2
; CHECK-NEXT: .value_kind: by_value
; CHECK-NEXT: .offset: 16
; CHECK-NEXT: .size: 4
; CHECK-NEXT: .value_kind: hidden_block_count_x
; CHECK: .symbol: kernel.kd
