; RUN: sed 1d %s > %t && opt -S < %t | diff %t -
; ModuleID = '<stdin>'
source_filename = "<stdin>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

module asm "first"
module asm "second \22quoted\22"

$group = comdat largest

$own = comdat any

@0 = private unnamed_addr constant i8 1
@own = linkonce_odr dso_local global i32 0, comdat, align 4
@placed = weak hidden thread_local(initialexec) addrspace(1) externally_initialized global i32 0, section "data", partition "part", code_model "large", no_sanitize_address, comdat($group), align 8, !type !0 #0
@imported = external dllimport global i32
@"with space" = common protected global i64 0

@alias = internal local_unnamed_addr alias i8, getelementptr (i8, ptr @own, i64 1)

@chosen = ifunc void (), ptr @resolve

; Function Attrs: noinline optnone
define internal fastcc noalias nonnull ptr @resolve() unnamed_addr #1 section "text" comdat($group) align 16 gc "shadow-stack" prefix i32 1 prologue i8 2 personality ptr @personality !type !0 {
  ret ptr @0
}

declare !type !0 extern_weak cc99 i32 @personality(...)

; Function Attrs: nounwind memory(read, argmem: readwrite, inaccessiblemem: none)
declare range(i8 -1, 5) i8 @parameters(ptr byval(i32) align 4, ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), float nofpclass(nan ninf), i8 signext "key"="value", ptr dereferenceable_or_null(8)) #2

; Function Attrs: allockind("alloc,zeroed,aligned") allocsize(0,1) alignstack(8) uwtable(sync) vscale_range(1,16)
declare ptr @allocate(i64, i64 allocalign) #3

attributes #0 = { "bss-section"="zeros" }
attributes #1 = { noinline optnone "frame-pointer"="all" }
attributes #2 = { nounwind memory(read, argmem: readwrite, inaccessiblemem: none) }
attributes #3 = { allockind("alloc,zeroed,aligned") allocsize(0,1) alignstack=8 uwtable(sync) vscale_range(1,16) }

!0 = !{i64 0, !"name"}
