import { existsSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { llvmBin, needs, needsLlvm } from "../helpers/environment.ts";
import { addOne, checksIn, workspace } from "./helpers.ts";

const triples =
  `aarch64 arm64-apple-ios arm64_32-apple-watchos amdgcn armv7-none-eabi armv7-apple-darwin armv7-apple-ios avr
bpfel hexagon i686-windows-msvc lanai loongarch64 m68k mips64 msp430 nvptx64 powerpc-ibm-aix powerpc64le riscv32 s390x sparc
spirv64 thumb-macho thumbv7-apple-ios thumbv7m-none-eabi ve wasm32 x86_64-apple-darwin x86_64-linux xtensa`.split(
    /\s+/,
  );

t.test("llc mode finds the function in the assembly of each target", needsLlvm, async (t) => {
  const { update, read } = workspace(
    Object.fromEntries(
      triples.map((triple) => [
        `${triple}.ll`,
        `; RUN: llc -mtriple=${triple} < %s | FileCheck %s\n${addOne}`,
      ]),
    ),
    { withLlvm: true },
  );
  t.match(await update("."), { exitCode: 0 });
  for (const triple of triples) {
    const checks = checksIn(read(`${triple}.ll`)).join("\n");
    t.match(checks, /^; CHECK-LABEL: inc[:("]\n; CHECK: .*\n; CHECK-(NEXT|EMPTY)/, triple);
    t.notMatch(checks, /func_end|\.size|\.globl/, triple);
  }
});

t.test("the mode follows from the RUN lines", needsLlvm, async (t) => {
  const { update, tslit, read } = workspace(
    {
      "both.ll": `; RUN: llc -mtriple=i686 < %s | FileCheck %s\n; RUN: llc -mtriple=x86_64 < %s | FileCheck %s
define void @f() nounwind {\n  ret void\n}\n`,
      "a.mir": `# RUN: llc -mtriple=x86_64 -run-pass=none %s -o - | FileCheck %s
---\nname: f\nbody: |\n  bb.0:\n    %0:gr32 = IMPLICIT_DEF\n    %1:gr32 = COPY %0\n    %2:gr32 = COPY %1\n...\n`,
      "cost.ll": `; RUN: opt -passes='print<cost-model>' -disable-output %s 2>&1 | FileCheck %s\n${addOne}`,
      "a.s": "// RUN: llvm-mc -triple=aarch64 -show-encoding %s | FileCheck %s\n\nnop\n",
      "two words.s": "// RUN: not llvm-mc -triple=aarch64 -show-encoding %s 2>&1 | FileCheck %s\n\nnope\n",
    },
    { withLlvm: true },
  );
  t.match(await update("."), { exitCode: 0 });
  t.equal((await tslit(".")).exitCode, 0);
  t.match(read("both.ll"), /update_llc_test_checks[^]*; CHECK-NEXT:    ret\{\{\[l\|q\]\}\}\n/);
  t.match(read("a.mir"), "    ; CHECK-NEXT: [[COPY1:%[0-9]+]]:gr32 = COPY [[COPY]]\n    %0:gr32");
  t.match(read("cost.ll"), "; CHECK-LABEL: 'inc'\n; CHECK-NEXT:  Cost Model: ");
  t.match(read("a.s"), /\nnop\n\/\/ CHECK: nop +\/\/ encoding: \[0x1f,0x20,0x03,0xd5\]\n$/);
  t.match(read("two words.s"), "\nnope\n// CHECK: :[[@LINE-1]]:1: error: ");
});

t.test("mc mode gives each instruction its own output, though they share runs", needsLlvm, async (t) => {
  const run = "llvm-mc -triple=riscv32 -show-encoding %s";
  const adds = Array.from({ length: 20 }, (_, n) => `addi a0, a1, ${n + 1}\n`).join("");
  const { update, read } = workspace(
    {
      "a.s": `// RUN: ${run} | FileCheck %s\n${adds}li a0, 74565\ncall far\nhere: ret\nnop\n`,
      "c.txt": `# RUN: ${run} -disassemble | FileCheck %s\n0x00,0x00\n${"0x13,0x00,0x00,0x00,".repeat(2)}\n0x67,0x80,0x00,0x00\n`,
      "b.s": `// RUN: not ${run} 2>&1 | FileCheck %s\nnope\naddi a0, a0, 9999\n  nix\n`,
    },
    { withLlvm: true },
  );
  t.match(await update("."), { exitCode: 0 });
  for (const expected of [
    /\naddi a0, a1, 20\n.* CHECK: addi\ta0, a1, 20 .*\nli /,
    /\nli a0, 74565\n.* CHECK: lui.*\n.* CHECK-NEXT: addi.*\ncall /,
    /\ncall far\n.* CHECK: call.*\n.* CHECK-NEXT: # +fixup A/,
    /\nhere: ret\n.* CHECK: here:\n.* CHECK-NEXT: ret.*\nnop\n.* CHECK: nop/,
  ])
    t.match(read("a.s"), expected);
  t.match(
    read("c.txt"),
    /\n0x00,0x00\n\n0x13.*\n.* CHECK: nop.*\n.* CHECK-NEXT: nop.*\n0x67.*\n.* CHECK: ret/,
  );
  t.match(read("b.s"), /nope\n.*\]:1: error.*\naddi.*\n.*\]:14: error.*\n {2}nix\n.*\]:3: error/);
});

t.test("cc mode", needs("clang", existsSync(join(llvmBin, "clang"))), async (t) => {
  const run = "// RUN: %clang_cc1 -triple x86_64 -emit-llvm -o - %s | FileCheck %s\n\n";
  const { update, read } = workspace(
    {
      "a.c": `${run}int one(void) { return 1; }\n\nint here(void) { return __LINE__; }\n`,
      "header.c": `${run}#include "h.h"\nint user(void) { return h() + N; }\n`,
      "h.h": "static int h(void) { return 4; }\n#ifndef N\n#define N 0\n#endif\n",
      "late.cpp": `${run}inline int late() { return 1; }\nint early() { return late(); }\n`,
    },
    { withLlvm: true },
  );
  t.match(await update("."), { exitCode: 1, stderr: /late.cpp:1: error: @_Z5earlyv comes before @_Z4latev/ });
  const lines = read("a.c").split("\n");
  t.match(read("a.c"), "// CHECK-NEXT:    ret i32 1\n//\nint one(void)");
  t.match(read("a.c"), `ret i32 ${lines.findIndex((line) => line.includes("__LINE__")) + 1}\n`);
  t.match(await update("--include-generated-funcs", "late.cpp"), { exitCode: 0 });
  t.match(await update("--check", "."), { exitCode: 0, stderr: "3 up to date" });
  t.match(
    (await update("--diff", "--clang-args=-w '-DN=3 + 4'", "header.c")).stdout,
    /^\+.* add nsw .*, 4$/m,
  );
});

t.test("mlir mode", needs("mlir-opt", existsSync(join(llvmBin, "mlir-opt"))), async (t) => {
  const twice =
    "func.func @twice(%x: i8) -> i8 {\n  // CHECK: old\n  %y = arith.addi %x, %x : i8\n  return %y : i8\n}\n";
  const { update, read } = workspace(
    { "a.mlir": `// RUN: mlir-opt -split-input-file %s | FileCheck %s\n\n${twice}\n// -----\n\n${twice}` },
    { withLlvm: true },
  );
  t.match(await update("a.mlir"), { exitCode: 0 });
  const cases = read("a.mlir").split("// -----");
  t.equal(cases.length, 2);
  for (const text of cases) {
    t.match(
      text,
      /LABEL: +func.func @twice\(\n[^]*%\[\[ADDI_0:.*\]\] = arith.addi %\[\[ARG0\]\], %\[\[ARG0\]\] : i8\n[^]*\nfunc.func/,
    );
    t.notMatch(text, "old");
  }
});
