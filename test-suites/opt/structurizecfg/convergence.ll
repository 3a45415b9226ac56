; In a row, the use of the outer token would end the inner token's region before that is used.
; RUN: opt -S -passes=structurizecfg %s > %t 2>&1 || echo refused >> %t
; RUN: FileCheck %s < %t

; CHECK: convergence.ll:[[#@LINE+12]]:{{.*}}unsupported{{.*}}would break the nesting of convergence tokens
; CHECK: refused
define void @arms(i1 %c) {
  %outer = call token @llvm.experimental.convergence.anchor()
  %inner = call token @llvm.experimental.convergence.anchor()
  br i1 %c, label %second, label %first
first:
  call void @f() [ "convergencectrl"(token %outer) ]
  br label %end

second:

  call void @f() [ "convergencectrl"(token %inner) ]
  br label %end
end:
  ret void
}

declare void @f() convergent
