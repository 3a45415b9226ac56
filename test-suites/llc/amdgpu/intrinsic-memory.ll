; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -global-isel -O0 -stop-after=irtranslator %s -o - | FileCheck %s

define amdgpu_ps void @accesses(<8 x i32> inreg %image, i32 %x, <4 x float> %colour, ptr addrspace(3) %counter) {
  ; CHECK: image.load.1d){{.*}} :: (dereferenceable load (<2 x s32>), addrspace 8)
  call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 5, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: image.store.1d){{.*}} :: (dereferenceable store (<3 x s32>), align 16, addrspace 8)
  call void @llvm.amdgcn.image.store.1d.v4f32.i32(<4 x float> %colour, i32 7, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: image.atomic.add.1d){{.*}} :: (volatile dereferenceable load store (s32), addrspace 8)
  call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: ds.append){{.*}} :: (volatile load store (s32) on %ir.counter, addrspace 3)
  call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %counter, i1 true)
  ret void
}
