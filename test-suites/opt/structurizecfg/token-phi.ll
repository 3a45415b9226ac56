; A token cannot go through a phi, which it would need once its block may be skipped.
; RUN: opt -S -passes=structurizecfg %s > %t 2>&1 || echo refused >> %t
; RUN: FileCheck %s < %t

; CHECK: token-phi.ll:[[#@LINE+7]]:{{.*}}unsupported{{.*}}would need a phi of it
; CHECK: refused
define void @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %make, label %skip

make:
  %token = call token @llvm.experimental.convergence.anchor()
  br i1 %d, label %use, label %skip
use:
  call void @g() [ "convergencectrl"(token %token) ]
  br label %end
skip:
  br label %end
end:
  ret void
}

declare void @g() convergent
