; RUN: opt -S -mtriple=nvptx64 -passes=nvvm-intr-range < %s | FileCheck %s

; CHECK: call range(i32 0, 96) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK: call range(i32 1, 65) i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
; CHECK: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
define ptx_kernel void @bounded() "nvvm.maxntid"="32,1,3" {
  %index = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %count = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  ret void
}
