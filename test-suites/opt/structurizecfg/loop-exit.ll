; Code on the way out of a loop stays outside it, so lanes that left early run it together.
; RUN: opt -S -passes=structurizecfg %s | FileCheck %s

declare i1 @ask()
declare void @after()

; CHECK: header:
; CHECK: br i1 %{{.*}}, label %body, label %[[LATCH:Flow[0-9]*]]
; CHECK: [[LATCH]]:
; CHECK: br i1 %{{.*}}, label %Flow{{[0-9]*}}, label %header
define void @f() {
entry:
  br label %header
header:
  %stays = call i1 @ask()
  br i1 %stays, label %body, label %left
body:
  %again = call i1 @ask()
  br i1 %again, label %header, label %exit
left:
  call void @after()
  br label %exit
exit:
  ret void
}
