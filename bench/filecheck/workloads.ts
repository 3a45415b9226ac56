// Generated check files and inputs, each leaning on one part of FileCheck.
import { Random } from "./random.ts";

export interface Workload {
  readonly checks: string;
  readonly input: string;
  readonly flags?: readonly string[];
  /** The run must fail. */
  readonly fails?: boolean;
}

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
}

const operations = ["add nsw", "mul", "xor", "and", "sub nuw", "shl", "or disjoint"];
const linesPerFunction = 40;

/** Functions of IR, with checks in the style of `update_test_checks.py`. */
function capturingChecks(lineCount: number): Workload {
  const random = new Random(1);
  let [checks, input] = ["", ""];
  for (let index = 0; index < lineCount / linesPerFunction; index++) {
    input += `define i32 @f${index}(i32 %v0) {\n`;
    checks += `; CHECK-LABEL: define i32 @f${index}(\n; CHECK-SAME: i32 [[V0:%.*]]) {\n`;
    const last = linesPerFunction - 3;
    for (let value = 1; value <= last; value++) {
      const [operation, operand] = [random.pick(operations), random.below(value)];
      input += `  %v${value} = ${operation} i32 %v${value - 1}, %v${operand}\n`;
      checks += `; CHECK-NEXT:    [[V${value}:%.*]] = ${operation} i32 [[V${value - 1}]], [[V${operand}]]\n`;
    }
    input += `  ret i32 %v${last}\n}\n`;
    checks += `; CHECK-NEXT:    ret i32 [[V${last}]]\n`;
  }
  return { checks, input };
}

function instruction(index: number): string {
  return `\tv_${operations[index % operations.length]} v${index % 200}, s${index % 90}, ${index} ; encoding`;
}

/** Checks of one line in every `stride` of an assembly listing. */
function listing(count: number, stride: number, check: (line: number) => string): Workload {
  return {
    checks: lines(count, (index) => check(index * stride)),
    input: lines(count * stride, instruction),
  };
}

function failingRun(): Workload {
  const { checks, input } = capturingChecks(20_000);
  return {
    checks,
    input: input.replaceAll(/(?<=@f\d*0\(.*\n.*\n) {2}%v2 =/g, "  %v2 = freeze"),
    fails: true,
  };
}

function manyPrefixes(): Workload {
  const prefixes = Array.from({ length: 40 }, (_, index) => `GFX${index}`);
  const unused = (line: number): string => lines(4, (other) => `; OTHER${other}-NEXT: ${instruction(line)}`);
  const check = (line: number): string => `${unused(line)}; ${prefixes[line % 40]}: ${instruction(line)}`;
  return { ...listing(20_000, 1, check), flags: [`--check-prefixes=${prefixes.join()}`] };
}

/** A disassembly in aligned columns, saved with CRLF. */
function paddedColumns(): Workload {
  const row = (line: number): string =>
    `${String(line).padStart(10)}:\tff 25 ${line % 100}       \tjmpq   \t*${line}(%rip)\r`;
  return { checks: lines(1000, (index) => `CHECK: ${index * 300}: ff`), input: lines(300_000, row) };
}

function addresses(): Workload {
  const check = (index: number): string => `CHECK-NEXT: 0x[[#%.8x,add(BASE, mul(${index + 1}, 16))]]`;
  return {
    checks: `CHECK: 0x[[#%.8x,BASE:]]\n${lines(30_000, check)}`,
    input: lines(30_001, (index) => `0x${(index * 16).toString(16).padStart(8, "0")}`),
  };
}

export const workloads: Readonly<Record<string, () => Workload>> = {
  "40 lines": () => capturingChecks(40),
  "160,000 lines with captures": () => capturingChecks(160_000),
  "100 MB of input, with regexes": () => listing(2700, 1000, (line) => `CHECK: s{{[0-9]+}}, ${line} ;`),
  "100 MB of input, with literals": () => listing(2700, 1000, (line) => `CHECK: , ${line} ;`),
  "100,000 literal lines": () => listing(100_000, 1, (line) => `CHECK: ${instruction(line)}`),
  "1,000 DAG lines in reverse order": () =>
    listing(1000, 1, (line) => `CHECK-DAG: [[R${line}:v[0-9]+]], s{{[0-9]+}}, ${999 - line} ;`),
  "5,000 literal DAG lines": () => listing(5000, 1, (line) => `CHECK-DAG: , ${4999 - line} ;`),
  "20,000 NOT lines": () =>
    listing(10_000, 10, (line) => `CHECK-NOT: scratch\nCHECK-NOT: v_mov v{{[0-9]+}}\nCHECK: , ${line} ;`),
  "20,000 numeric lines": () =>
    listing(20_000, 1, (line) => `CHECK: v[[#]], s[[#%u,S:]], [[#N:${line === 0 ? "" : "N+1"}]] ;`),
  "--implicit-check-not": () => ({
    ...listing(20_000, 5, (line) => `CHECK: , ${line} ;`),
    flags: ["scratch", "{{load|store}}", "v_mov{{.*}}exec"].map(
      (pattern) => `--implicit-check-not=${pattern}`,
    ),
  }),
  "--ignore-case --match-full-lines": () => ({
    ...listing(20_000, 2, (line) => `CHECK: V_{{.*}}, ${line} ; ENCODING`),
    flags: ["--ignore-case", "--match-full-lines"],
  }),
  "nested groups": () =>
    listing(10_000, 2, (line) => `CHECK: [[OPS:([vs][0-9]+, )+]]{{(0x)?[0-9]+|off}} ; {{e|${line}}}`),
  "back-references": () => ({
    checks: lines(10_000, () => "CHECK: [[R:v[0-9]+]], {{.*}}, [[R]]{{$}}"),
    input: lines(30_000, (line) => `v_fma v${line}, s1, v${line - (line % 3)}`),
  }),
  "a line of a megabyte": () => ({
    checks: lines(20_000, (index) => `CHECK: "id": [[ID:[0-9]+]], "name": "n${index}"`),
    input: lines(20_000, (index) => `{"id": ${index}, "name": "n${index}", "flags": [1, 2, 3]},`).replaceAll(
      "\n",
      " ",
    ),
  }),
  "40 prefixes": manyPrefixes,
  "padded columns with CRLF": paddedColumns,
  "30,000 computed addresses": addresses,
  "30,000 labels": () => ({
    checks: lines(30_000, (index) => `CHECK-LABEL: f${index}:\nCHECK: ret\nCHECK-EMPTY:`),
    input: lines(30_000, (index) => `f${index}:\n\tnop\n\tret\n`),
  }),
  "chains of SAME": () =>
    listing(30_000, 1, (line) => `CHECK: v${line % 200},\nCHECK-SAME: s${line % 90},\nCHECK-SAME: ${line} ;`),
  "a COUNT of 300,000": () => ({
    checks: "CHECK-COUNT-300000: encoding",
    input: lines(300_000, instruction),
  }),
  "30,000 different regexes": () =>
    listing(30_000, 1, (line) => `CHECK: {{s[0-9]+, ${line} ; (en|de)coding}}`),
  "25 NOT lines over 10 MB": () => ({
    checks: lines(25, (index) => `CHECK-NOT: scratch_load_dword v${index}, off, s32`),
    input: lines(300_000, instruction),
  }),
  "-vv with the whole dump": () => ({
    ...listing(10_000, 1, (line) => `CHECK: v[[V:[0-9]+]], s{{.*}}, ${line} ;\nCHECK-NOT: x${line}`),
    flags: ["-vv", "--dump-input=always"],
  }),
  "200 failures, each with a guess": () => ({
    ...listing(200, 100, (line) => `CHECK-LABEL: , ${line} ;\nCHECK: v_mov_b32 v1, s1, 5 ; encoding`),
    fails: true,
  }),
  "a failing run with its dump": failingRun,
};
