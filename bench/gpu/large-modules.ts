// Modules of about a given number of lines, in the shapes that tend to make a back end slow.
import { kernelIr, kernelNames } from "../../test/gpu/kernels.ts";
import { llvmTool } from "../setup.ts";

export type Target = "nvptx" | "amdgpu";

const repeat = (count: number, text: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => text(index)).join("");

/** Copies of the test kernels that stand alone, each under a name of its own. */
async function manyKernels(lines: number, target: Target): Promise<string> {
  const modules = await Promise.all(
    kernelNames.map((name) => kernelIr(llvmTool("clang"), name, target, ["-O2"])),
  );
  const bodies = modules
    .filter((module) => !/^(@(?!__oclc)|%|define (?!.*@kernel))/m.test(module))
    .flatMap((module) => /^define[^]*?^\}/m.exec(module) ?? [])
    .map((body) => `${body.replace(/, !\S+ !\d+| #\d+/g, "")}\n`);
  const copies = Math.ceil(lines / bodies.join("").split("\n").length);
  return repeat(copies * bodies.length, (at) => bodies[at % bodies.length].replace("@kernel", `@k${at}`));
}

/** One function, whose arguments differ between threads. It returns the last of `count` values `%vN`. */
function wrap(count: number, body: string): string {
  return `define i32 @f(ptr %p, i32 %v0, i32 %n) {\nentry:\nbr label %b0\n${body}ret i32 %v${count}\n}\n`;
}

const test = (at: number, whenTrue: string, whenFalse: string): string =>
  `b${at}:\n%c${at} = icmp ult i32 %v${at}, %n\nbr i1 %c${at}, label %${whenTrue}, label %${whenFalse}\n`;

function oneBlock(count: number): string {
  const step = (at: number): string =>
    `%p${at} = getelementptr i32, ptr %p, i32 ${3 * at}\n%l${at} = load i32, ptr %p${at}\n` +
    `%v${at + 1} = mul i32 %l${at}, %v${at}\nstore i32 %v${at + 1}, ptr %p\n`;
  return wrap(count, `b0:\n${repeat(count, step)}`);
}

function ifsInARow(count: number): string {
  const step = (at: number): string =>
    `${test(at, `t${at}`, `j${at}`)}t${at}:\n%l${at} = load volatile i32, ptr %p\nbr label %j${at}\n` +
    `j${at}:\n%v${at + 1} = phi i32 [%v${at}, %b${at}], [%l${at}, %t${at}]\nbr label %b${at + 1}\n`;
  return wrap(count, `${repeat(count, step)}b${count}:\n`);
}

/** Each loop has two ways out. */
function loopsInARow(count: number): string {
  const step = (at: number): string =>
    `b${at}:\nbr label %h${at}\nh${at}:\n%l${at} = load volatile i32, ptr %p\n%c${at} = icmp ult i32 %l${at}, %n\n` +
    `br i1 %c${at}, label %t${at}, label %j${at}\nt${at}:\n%d${at} = icmp ne i32 %l${at}, %v${at}\n` +
    `br i1 %d${at}, label %h${at}, label %e${at}\ne${at}:\nstore i32 %l${at}, ptr %p\nbr label %j${at}\n` +
    `j${at}:\n%v${at + 1} = add i32 %v${at}, %l${at}\nbr label %b${at + 1}\n`;
  return wrap(count, `${repeat(count, step)}b${count}:\n`);
}

function nestedIfs(depth: number): string {
  const open = (at: number): string =>
    `${test(at, `t${at}`, `e${at}`)}t${at}:\n%v${at + 1} = load volatile i32, ptr %p\nbr label %b${at + 1}\n`;
  const close = (at: number): string => `br label %e${at}\ne${at}:\nstore volatile i32 ${at}, ptr %p\n`;
  return wrap(0, `${repeat(depth, open)}b${depth}:\n${repeat(depth, (at) => close(depth - 1 - at))}`);
}

function oneSwitch(count: number): string {
  const cases = repeat(count, (at) => `i32 ${3 * at}, label %t${at}\n`);
  const arms = repeat(count, (at) => `t${at}:\n%l${at} = mul i32 %v0, ${at}\nbr label %exit\n`);
  const inputs = repeat(count, (at) => `, [%l${at}, %t${at}]`);
  return wrap(
    1,
    `b0:\nswitch i32 %n, label %exit [\n${cases}]\n${arms}exit:\n%v1 = phi i32 [0, %b0]${inputs}\n`,
  );
}

/** Every value is loaded before the first is used. */
function manyLiveValues(count: number): string {
  const loads = repeat(count, (at) => `%l${at} = load volatile i32, ptr %p\n`);
  return wrap(count, `b0:\n${loads}${repeat(count, (at) => `%v${at + 1} = mul i32 %v${at}, %l${at}\n`)}`);
}

function chainOfCalls(count: number): string {
  const caller = (at: number): string =>
    `define i32 @f${at}(i32 %a) {\n%b = call i32 @f${at + 1}(i32 %a)\n%c = add i32 %b, %a\nret i32 %c\n}\n`;
  return `${repeat(count, caller)}declare i32 @f${count}(i32)\n`;
}

function largeTable(count: number): string {
  return `@table = addrspace(1) global [${count + 1} x i32] [${repeat(count, (at) => `i32 ${at * 7},\n`)}i32 1]\n`;
}

export const largeModules: Readonly<
  Record<string, (lines: number, target: Target) => string | Promise<string>>
> = {
  "many kernels": manyKernels,
  "one block": (lines) => oneBlock(lines >> 2),
  "ifs in a row": (lines) => ifsInARow(Math.ceil(lines / 9)),
  "loops in a row": (lines) => loopsInARow(Math.ceil(lines / 15)),
  "nested ifs": (lines) => nestedIfs(Math.ceil(lines / 9)),
  "one switch": (lines) => oneSwitch(lines >> 2),
  "many live values": (lines) => manyLiveValues(lines >> 1),
  "a chain of calls": (lines) => chainOfCalls(Math.ceil(lines / 5)),
  "a large table": largeTable,
};
