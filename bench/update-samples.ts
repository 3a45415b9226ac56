// For each mode of update-checks, a test that has no checks yet, of any size.
import type { ModeName } from "../lit/update-checks/request.ts";
import { numberedLines } from "./generated-suite.ts";

export interface Sample {
  readonly extension: string;
  /** `size` counts functions, or in `mc` mode instructions. */
  readonly text: (size: number) => string;
}

function irFunction(index: number): string {
  return `@g${index} = global i32 ${index}
define i32 @f${index}(i32 %a, i32 %b) {
entry:
  %slot = alloca i32
  store i32 %a, ptr %slot
  %small = icmp slt i32 %a, ${index}
  br i1 %small, label %scale, label %done
scale:
  %factor = load i32, ptr @g${index}
  %product = mul i32 %b, %factor
  store i32 %product, ptr %slot
  br label %done
done:
  %result = load i32, ptr %slot
  ret i32 %result
}
`;
}

function irSample(command: string): Sample {
  return {
    extension: ".ll",
    text: (size) => `; RUN: ${command} | FileCheck %s\n\n${numberedLines(size, irFunction)}`,
  };
}

function mlirFunction(index: number): string {
  return `func.func @f${index}(%a: i32, %b: i32) -> i32 {
  %c = arith.constant ${index + 2} : i32
  %sum = arith.addi %a, %c : i32
  %product = arith.muli %sum, %b : i32
  return %product : i32
}
`;
}

export const samples: Record<ModeName, Sample> = {
  opt: irSample("opt -S -passes=mem2reg < %s"),
  llc: irSample("llc -mtriple=x86_64 < %s"),
  mir: irSample("llc -mtriple=aarch64 -global-isel -stop-after=irtranslator < %s"),
  analyze: irSample('opt -mtriple=x86_64 -passes="print<cost-model>" -disable-output < %s 2>&1'),
  mc: {
    extension: ".s",
    text: (size) =>
      `// RUN: llvm-mc -triple=aarch64 -show-encoding %s | FileCheck %s\n\n${numberedLines(size, (n) => `add x${n % 29}, x1, #${n >> 4}\n`)}`,
  },
  cc: {
    extension: ".c",
    text: (size) =>
      `// RUN: clang -cc1 -triple x86_64 -emit-llvm %s -o - | FileCheck %s\n\n${numberedLines(size, (n) => `int f${n}(int a, int b) {\n  return a < ${n} ? a * b : a;\n}\n`)}`,
  },
  mlir: {
    extension: ".mlir",
    text: (size) =>
      `// RUN: mlir-opt -canonicalize %s | FileCheck %s\n\n${numberedLines(size, mlirFunction)}`,
  },
  generic: {
    extension: ".test",
    text: (size) =>
      `# RUN: sed -n "s/^def \\(.*\\) = \\(.*\\)/\\1:\\n  ret \\2/p" < %s | FileCheck %s\n\n${numberedLines(size, (n) => `def f${n} = ${n}`)}`,
  },
};
