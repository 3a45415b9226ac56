; RUN: not opt -disable-output %s 2>&1 | FileCheck %s

; CHECK: Attribute 'signext' applied to incompatible type!
declare void @type(ptr signext)
; CHECK: Attribute 'align 4' does not apply to functions!
define void @aligned_call() {
  call void @aligned_call() align 4
  ret void
}
; CHECK: Attributes 'readnone and readonly' are incompatible!
declare void @pair(ptr readnone readonly)
; CHECK: More than one parameter has attribute returned!
declare i8 @twice(i8 returned, i8 returned)
; CHECK: Attribute 'sret' is not on first or second parameter!
declare void @third(i8, i8, ptr sret(i8))
; CHECK: Attribute 'byval' does not support unsized types!
%opaque = type opaque
declare void @unsized(ptr byval(%opaque))
; CHECK: immarg attribute only applies to intrinsics
declare void @immediate(i8 immarg)
; CHECK: Attribute 'optnone' requires 'noinline'!
declare void @inlinable() optnone
; CHECK: 'allocsize' element size argument must refer to an integer parameter
declare ptr @size(ptr) allocsize(0)
; CHECK: 'vscale_range' minimum must be power-of-two value
declare void @scale() vscale_range(3, 4)
; CHECK: invalid value for 'frame-pointer' attribute: some
declare void @frames() "frame-pointer"="some"
; CHECK: Calling convention requires void return type
declare amdgpu_kernel i32 @kernel()

; CHECK: cannot guarantee tail call due to mismatched parameter counts
; CHECK: Multiple deopt operand bundles
; CHECK: Operand for indirect constraint must have elementtype attribute
; CHECK: calling convention does not permit calls
define void @calls(i1 %c) {
  br i1 %c, label %tail, label %other
tail:
  musttail call void @scale()
  ret void
other:
  call void @scale() [ "deopt"(), "deopt"() ]
  call void asm "", "*m"(ptr null)
  call spir_kernel void @scale()
  ret void
}
