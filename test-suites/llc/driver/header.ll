; RUN: llc < %s -mtriple=nvptx64 | FileCheck %s -DVERSION=3.2 -DTARGET=sm_30 -DBITS=64
; RUN: llc %s -march=nvptx -mcpu=sm_90a -O3 -o %t && FileCheck %s < %t -DVERSION=8.0 -DTARGET=sm_90a -DBITS=32
; RUN: llc < %s -mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx71,+ptx83 -O0 | FileCheck %s -DVERSION=8.3 -DTARGET=sm_80 -DBITS=64
; RUN: not llc < %s -mtriple=nvptx64 -mcpu=sm_80 -mattr=+ptx60 2>&1 | FileCheck %s --check-prefix=OLD
; RUN: not llc < %s -mtriple=nvptx64 -O7 2>&1 | FileCheck %s --check-prefix=LEVEL
; The options that choose the header.

; CHECK:      .version [[VERSION]]
; CHECK-NEXT: .target [[TARGET]]
; CHECK-NEXT: .address_size [[BITS]]
; OLD: PTX version 6.0 does not support target 'sm_80'
; LEVEL: error: invalid optimization level.
