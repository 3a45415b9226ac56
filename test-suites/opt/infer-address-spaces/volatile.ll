; NVPTX has volatile loads and stores in every space. AMDGPU's stay flat.
; RUN: opt -S -mtriple=nvptx64 -passes=infer-address-spaces %s | FileCheck %s -DPOINTER='ptr addrspace(5) %%p'
; RUN: opt -S -mtriple=amdgcn -passes=infer-address-spaces %s | FileCheck %s -DPOINTER='ptr %%flat'

; CHECK: store volatile i32 1, [[POINTER]]
define void @private(ptr addrspace(5) %p) {
  %flat = addrspacecast ptr addrspace(5) %p to ptr
  store volatile i32 1, ptr %flat
  ret void
}
