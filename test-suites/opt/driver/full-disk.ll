; REQUIRES: system-linux
; RUN: not opt -S %s -o /dev/full 2>&1 | FileCheck %s
; CHECK: /dev/full: error: Could not write output file: No space left on device
