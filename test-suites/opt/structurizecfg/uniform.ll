; RUN: opt -S -mtriple=amdgcn -passes='structurizecfg<skip-uniform-regions>' %s | FileCheck %s
; RUN: opt -S -mtriple=amdgcn -structurizecfg -structurizecfg-skip-uniform-regions %s | FileCheck %s

declare void @use(i32)

; CHECK-LABEL: @same_for_all_lanes(
; CHECK: br i1 %c, label %then, label %else, !structurizecfg.uniform
; CHECK-NOT: Flow
define void @same_for_all_lanes(i1 inreg %c) {
  br i1 %c, label %then, label %else
then:
  call void @use(i32 1)
  br label %join
else:
  call void @use(i32 2)
  br label %join
join:
  ret void
}

; CHECK-LABEL: @per_lane(
; CHECK-NOT: !structurizecfg.uniform
; CHECK: Flow:
define void @per_lane(i1 %c) {
  br i1 %c, label %then, label %else
then:
  call void @use(i32 1)
  br label %join
else:
  call void @use(i32 2)
  br label %join
join:
  ret void
}
