; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -verify-machineinstrs %s -o - | FileCheck %s
; The instructions for global memory need a promise about where the memory is.

; CHECK-LABEL: promised:
; CHECK-NOT: cmpswap
; CHECK: global_atomic_add_f64
define double @promised(ptr addrspace(1) %p, double %v) {
  %r = atomicrmw fadd ptr addrspace(1) %p, double %v monotonic, !amdgpu.no.fine.grained.memory !{}
  ret double %r
}

; CHECK-LABEL: anywhere:
; CHECK: global_atomic_cmpswap_x2
define double @anywhere(ptr addrspace(1) %p, double %v) {
  %r = atomicrmw fadd ptr addrspace(1) %p, double %v monotonic
  ret double %r
}

; CHECK-LABEL: would_flush:
; CHECK: global_atomic_cmpswap{{ }}
define float @would_flush(ptr addrspace(1) %p, float %v) {
  %r = atomicrmw fadd ptr addrspace(1) %p, float %v monotonic, !amdgpu.no.fine.grained.memory !{}
  ret float %r
}

; CHECK-LABEL: local:
; CHECK: ds_max_rtn_f32
define float @local(ptr addrspace(3) %p, float %v) {
  %r = atomicrmw fmax ptr addrspace(3) %p, float %v monotonic
  ret float %r
}
