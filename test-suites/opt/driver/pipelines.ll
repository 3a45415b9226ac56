; Function passes in one group finish a function before they start the next, and leave `optnone` alone.
; RUN: opt -disable-output -print-after-all -passes='function(mem2reg,dce),rel-lookup-table-converter' %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=GROUPED --implicit-check-not='IR Dump'
; GROUPED: ; *** IR Dump After PromotePass on first ***
; GROUPED: ; *** IR Dump After DCEPass on first ***
; GROUPED: ; *** IR Dump After PromotePass on second ***
; GROUPED: ; *** IR Dump After DCEPass on second ***
; GROUPED: ; *** IR Dump After RelLookupTableConverterPass on [module] ***

; RUN: opt -disable-output -print-before-all -verify-each -p 'module(mem2reg,require<domtree>,dce)' %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SEPARATE --implicit-check-not='IR Dump'
; SEPARATE: IR Dump Before PromotePass on first
; SEPARATE: IR Dump Before PromotePass on second
; SEPARATE: IR Dump Before DCEPass on first
; SEPARATE: IR Dump Before DCEPass on second

; RUN: opt -disable-output -passes=mem2reg,dce -print-before=mem2reg -print-after=dce -filter-print-funcs=second %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=CHOSEN --implicit-check-not='IR Dump' --implicit-check-not=@first
; CHOSEN: IR Dump Before PromotePass on second
; CHOSEN: IR Dump After DCEPass on second

; RUN: opt -disable-output -passes=dce -print-after=dce -print-module-scope %s 2>&1 | FileCheck %s --check-prefix=WHOLE
; WHOLE:      IR Dump After DCEPass on first
; WHOLE-NEXT: ; ModuleID

; RUN: opt -S -strip-named-metadata %s | FileCheck %s --check-prefix=TEXT --implicit-check-not='!named'

; RUN: opt -disable-output -time-passes -passes=dce %s 2>&1 | FileCheck %s --check-prefix=TIME
; TIME: Pass execution timing report
; TIME: {{[0-9.]+}} (100.0%) DCEPass

; RUN: opt --print-passes | FileCheck %s --check-prefix=LIST
; LIST: Module passes:
; LIST: rel-lookup-table-converter
; LIST: Function passes:
; LIST: mem2reg

; Without -S the output is text too.
; RUN: opt %s | opt -S -o %t && FileCheck %s --check-prefix=TEXT < %t
; TEXT: define void @second()

define void @first() {
  ret void
}

define void @second() {
  ret void
}

define void @untouched() noinline optnone {
  ret void
}

!named = !{}
