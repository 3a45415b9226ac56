; RUN: not --crash llc < %s -mtriple=nvptx64 2>&1 | FileCheck %s
; PTX cannot declare variables that point to each other.

; CHECK: LLVM ERROR: Circular dependency found in global variable set
@a = addrspace(1) global ptr addrspace(1) @b
@b = addrspace(1) global ptr addrspace(1) @a
