; RUN: not opt -disable-output %s 2>&1 | FileCheck %s

; CHECK: 'common' global must have a zero initializer!
@common = common global i8 1
; CHECK: Only global arrays can have appending linkage!
@appending = appending global i8 0
; CHECK: Globals cannot contain scalable types
@scalable = external global <vscale x 1 x i8>
; CHECK: Declaration may not be in a Comdat!
$group = comdat any
@declared = external global i8, comdat($group)
; CHECK: invalid llvm.used member
@llvm.used = appending global [2 x ptr] [ptr @common, ptr null]
; CHECK: Aliases cannot form a cycle
@ring = alias i8, ptr @ring
; CHECK: Alias must point to a definition
@dangling = alias i8, ptr @declared
; CHECK: IFunc must have a Function resolver
@chosen = ifunc void (), ptr @common

; CHECK: module flag identifiers must be unique (or of 'require' type)
; CHECK: invalid value for 'max' module flag (expected constant integer)
; CHECK: invalid requirement on flag, flag does not have the required value
!llvm.module.flags = !{!0, !0, !1, !2}
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 7, !"b", !"text"}
!2 = !{i32 3, !"c", !{!"a", i32 2}}

; CHECK: Old-style TBAA is no longer allowed
!llvm.errno.tbaa = !{!100}
!100 = !{!"int"}
