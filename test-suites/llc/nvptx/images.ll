; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 | FileCheck %s
; One form along each axis of textures and surfaces.

; CHECK-LABEL: .func sample(
; CHECK: tex.level.a2d.v4.s32.f32 {%r{{.*}}}, [%rd1, %rd2, {[[LAYER:%r[0-9]+]], [[X:%r[0-9]+]], [[Y:%r[0-9]+]], [[Y]]}], [[X]];
; CHECK: tex.grad.cube.v4.u32.f32 {%r{{.*}}}, [%rd1, {[[X]], [[Y]], [[X]], [[X]]}], {[[Y]], [[Y]], [[X]], [[X]]}, {[[X]], [[X]], [[Y]], [[Y]]};
; CHECK: tld4.g.2d.v4.s32.f32 {%r{{.*}}}, [%rd1, {[[X]], [[Y]]}];
; CHECK: suld.b.3d.v4.b32.zero {%r{{.*}}}, [%rd1, {[[LAYER]], [[LAYER]], [[LAYER]], [[LAYER]]}];
; CHECK: sust.b.a1d.b64.clamp [%rd1, {[[LAYER]], [[LAYER]]}], {%rd2};
define void @sample(i64 %image, i64 %sampler, i32 %layer, float %x, float %y, ptr %out) {
  %a = call { i32, i32, i32, i32 } @llvm.nvvm.tex.2d.array.level.v4s32.f32(i64 %image, i64 %sampler, i32 %layer, float %x, float %y, float %x)
  store { i32, i32, i32, i32 } %a, ptr %out
  %b = call { i32, i32, i32, i32 } @llvm.nvvm.tex.unified.cube.grad.v4u32.f32(i64 %image, float %x, float %y, float %x, float %y, float %y, float %x, float %x, float %x, float %y)
  store { i32, i32, i32, i32 } %b, ptr %out
  %c = call { i32, i32, i32, i32 } @llvm.nvvm.tld4.unified.g.2d.v4s32.f32(i64 %image, float %x, float %y)
  store { i32, i32, i32, i32 } %c, ptr %out
  %d = call { i32, i32, i32, i32 } @llvm.nvvm.suld.3d.v4i32.zero(i64 %image, i32 %layer, i32 %layer, i32 %layer)
  store { i32, i32, i32, i32 } %d, ptr %out
  call void @llvm.nvvm.sust.b.1d.array.i64.clamp(i64 %image, i32 %layer, i32 %layer, i64 %sampler)
  ret void
}
