; A MIR file that cannot be read as it was saved gets a message that names the cause.
; RUN: printf '\055--\nname: f\n...\n' > %t.MIR
; RUN: not llc -mtriple=amdgcn -run-pass=none %t.MIR -o - 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: .MIR: error: only a name that ends in lower-case .mir is read as MIR; rename the file or pass -x mir

; RUN: printf '\055--\rname: f\r...\r' > %t.cr.mir
; RUN: not llc -mtriple=amdgcn -run-pass=none %t.cr.mir -o - 2>&1 | FileCheck %s --check-prefix=ENDS
; ENDS: .cr.mir: its lines end in CR alone; save it with LF or CRLF line ends

; Text that a broken marker leaves in the IR's document is not dropped.
; RUN: printf '\055-- |\n  declare void @g()\n# comment\n...""---\nname: f\n...\n' > %t.stray.mir
; RUN: not llc -mtriple=amdgcn -run-pass=none %t.stray.mir -o - 2>&1 | FileCheck %s --check-prefix=STRAY
; STRAY: .stray.mir:4:1: unexpected text after the IR
