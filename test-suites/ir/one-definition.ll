; Debug info that describes one C++ entity twice becomes one node.
; RUN: opt -S %s | FileCheck %s
; RUN: opt -S -disable-debug-info-type-map %s | FileCheck %s --check-prefix=APART

; CHECK: !types = !{![[T:[0-9]+]], ![[T]]}
; APART: !types = !{!0, !1}
!types = !{!0, !1}
!0 = !DICompositeType(tag: DW_TAG_class_type, identifier: "T", flags: DIFlagFwdDecl)
!1 = !DICompositeType(tag: DW_TAG_class_type, identifier: "T", size: 8)

; CHECK: !members = !{![[X:[0-9]+]], ![[X]], ![[M:[0-9]+]], ![[M]]}
!members = !{!2, !3, !4, !5}
!2 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !0, baseType: null, size: 1)
!3 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !1, baseType: null, size: 2)
!4 = !DISubprogram(name: "first", linkageName: "m", scope: !0, spFlags: 0)
!5 = !DISubprogram(name: "second", linkageName: "m", scope: !0, spFlags: 0)

; CHECK: ![[T]] = distinct !DICompositeType(tag: DW_TAG_class_type, size: 8, identifier: "T")
; CHECK: ![[X]] = !DIDerivedType({{.*}} size: 1)
; CHECK: ![[M]] = !DISubprogram(name: "first"
