; RUN: sed 1d %s > %t && opt -S < %t | diff %t -
; ModuleID = '<stdin>'
source_filename = "<stdin>"

declare i32 @callee(i32, ...)

define i32 @operations(i32 %a, float %x, <4 x i16> %v, { i32, [2 x i8] } %s, ptr %list) {
  %1 = add nuw nsw i32 %a, 1
  %2 = udiv exact i32 %1, %a
  %3 = or disjoint i32 %2, 8
  %4 = fneg fast float %x
  %5 = frem nnan arcp float %4, 2.000000e+00
  %6 = trunc nuw i32 %3 to i8
  %7 = uitofp nneg i8 %6 to double
  %8 = icmp samesign ult i32 %a, 4
  %9 = fcmp ninf une float %5, 0.000000e+00
  %10 = select nsz i1 %8, float %x, float %5
  %11 = extractelement <4 x i16> %v, i8 %6
  %12 = insertelement <4 x i16> %v, i16 %11, i64 0
  %13 = shufflevector <4 x i16> %12, <4 x i16> poison, <2 x i32> <i32 3, i32 poison>
  %14 = extractvalue { i32, [2 x i8] } %s, 1, 0
  %15 = insertvalue { i32, [2 x i8] } %s, i8 %14, 1, 1
  %"odd name" = freeze i32 %a
  %16 = va_arg ptr %list, i32
  %17 = notail call i32 (i32, ...) @callee(i32 noundef %a, double %7) #0 [ "deopt"(i32 1), "tag"() ]
  %18 = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r,~{memory}"(i32 %17)
  ret i32 %18
}

define void @memory(ptr addrspace(1) %p, <2 x ptr> %ps, i64 %n) {
  %slot = alloca i16, i64 %n, align 8, addrspace(5)
  %at = getelementptr nusw nuw { i8, i32 }, ptr addrspace(1) %p, i64 %n, i32 1
  %ats = getelementptr inbounds i8, <2 x ptr> %ps, i64 1
  %old = load atomic volatile i32, ptr addrspace(1) %at syncscope("agent") acquire, align 4, !range !0, !custom !1
  store i32 %old, ptr addrspace(1) %p, align 4
  %pair = cmpxchg weak volatile ptr addrspace(1) %p, i32 %old, i32 0 acq_rel monotonic, align 4
  %most = atomicrmw fmax ptr addrspace(1) %p, float 1.000000e+00 syncscope("singlethread") seq_cst, align 4
  fence release
  ret void
}

define void @control(i8 %n, ptr %to) {
entry:
  switch i8 %n, label %loop [
    i8 1, label %exit
    i8 -1, label %exit
  ]

loop:                                             ; preds = %orphan, %loop, %entry
  %i = phi i8 [ 0, %entry ], [ %next, %loop ], [ poison, %orphan ]
  %next = add i8 %i, 1
  indirectbr ptr %to, [label %loop, label %exit]

orphan:                                           ; No predecessors!
  br label %loop

exit:                                             ; preds = %loop, %entry, %entry
  callbr void asm "", "!i"()
          to label %done [label %done]

done:                                             ; preds = %exit, %exit
  unreachable
}

define void @landing() personality ptr @callee {
  invoke void @landing()
          to label %1 unwind label %2

1:                                                ; preds = %0
  ret void

2:                                                ; preds = %0
  %3 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @callee]
  resume { ptr, i32 } %3
}

define void @funclets() personality ptr @callee {
  invoke void @funclets()
          to label %done unwind label %dispatch

dispatch:                                         ; preds = %0
  %switch = catchswitch within none [label %handler] unwind label %clean

handler:                                          ; preds = %dispatch
  %caught = catchpad within %switch [ptr null, i32 64]
  catchret from %caught to label %done

clean:                                            ; preds = %dispatch
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

done:                                             ; preds = %handler, %0
  ret void
}

attributes #0 = { cold }

!0 = !{i32 0, i32 10}
!1 = !{}
