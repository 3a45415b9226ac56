// Runs functions on narrow integers as the language reference says. It shares no arithmetic with the compiler.
import { operatorOf } from "../../../compiler/analysis/values/term.ts";
import type { AttributeSet } from "../../../compiler/ir/attributes.ts";
import type { BasicBlock } from "../../../compiler/ir/basic-block.ts";
import type { IrFunction } from "../../../compiler/ir/function.ts";
import type { Instruction } from "../../../compiler/ir/instruction.ts";
import { Flag } from "../../../compiler/ir/opcodes.ts";
import type { Type } from "../../../compiler/ir/types.ts";
import type { Value } from "../../../compiler/ir/value.ts";

/** Other results are zero-extended. The flag of checked arithmetic is the bit above its value. */
export const poison = -1;
const undefinedBehaviour = -2;

export function widthOf(type: Type): number {
  if (type.kind === "vector") return widthOf(type.element);
  return type.kind === "struct" ? widthOf(type.fields[0]) + 1 : type.kind === "integer" ? type.bits : 0;
}

const wrap = (value: number, bits: number): number => value & (2 ** bits - 1);
const signed = (value: number, bits: number): number => (value << (32 - bits)) >> (32 - bits);
const digits = (value: number, bits: number): string => value.toString(2).padStart(bits, "0");

function holds(predicate: string, a: number, b: number, bits: number): boolean {
  const [x, y] = predicate[0] === "s" ? [signed(a, bits), signed(b, bits)] : [a, b];
  return { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y }[predicate.slice(-2)]!;
}

function exact(name: string, a: number, b: number): number {
  return name === "add" ? a + b : name === "sub" ? a - b : name === "mul" ? a * b : a * 2 ** b;
}

function divide(name: string, a: number, b: number, bits: number, flags: number): number {
  const [x, y] = name[0] === "s" ? [signed(a, bits), signed(b, bits)] : [a, b];
  if (b === poison || b === 0 || (y === -1 && (a === poison || x === -(2 ** (bits - 1)))))
    return undefinedBehaviour;
  if (a === poison || (flags & Flag.exact && x % y !== 0)) return poison;
  return wrap(name.endsWith("div") ? Math.trunc(x / y) : x % y, bits);
}

/** `llvm.X.sat`, `llvm.X.with.overflow` and `llvm.X.fix`. */
function checked(name: string, [a, b, scale = 0]: readonly number[], bits: number): number {
  const [, sign, operation] = /^llvm\.([su])(add|sub|mul|shl)\./.exec(name) ?? [];
  if (!operation) throw new Error(`the evaluator has no ${name}`);
  if (operation === "shl" && b >= bits) return poison;
  const read = (value: number): number => (sign === "s" ? signed(value, bits) : value);
  const result = Math.floor(exact(operation, read(a), operation === "shl" ? b : read(b)) / 2 ** scale);
  const least = sign === "s" ? -(2 ** (bits - 1)) : 0;
  const kept = Math.min(Math.max(result, least), least + 2 ** bits - 1);
  if (name.endsWith("overflow")) return wrap(result, bits) + (kept === result ? 0 : 2 ** bits);
  return name.endsWith("sat") || kept === result ? wrap(kept, bits) : poison;
}

function intrinsic(name: string, operands: readonly number[], bits: number, resultBits: number): number {
  const [a, b, c] = operands;
  const text = digits(a, bits);
  switch (name.slice("llvm.".length)) {
    case "umin":
    case "smin":
    case "umax":
    case "smax":
      return holds(`${name[5]}${name.endsWith("min") ? "lt" : "gt"}`, a, b, bits) ? a : b;
    case "ucmp":
    case "scmp":
      return wrap(a === b ? 0 : holds(`${name[5]}lt`, a, b, bits) ? -1 : 1, resultBits);
    case "abs":
      return b && a === 2 ** (bits - 1) ? poison : wrap(Math.abs(signed(a, bits)), bits);
    case "ctpop":
      return text.replaceAll("0", "").length;
    case "ctlz":
    case "cttz":
      return b && a === 0 ? poison : bits - text.replace(name.endsWith("lz") ? /^0*/ : /0*$/, "").length;
    case "bitreverse":
    case "bswap":
      return Number.parseInt(
        text
          .match(name.endsWith("swap") ? /.{8}/g : /./g)!
          .reverse()
          .join(""),
        2,
      );
    case "fshl":
    case "fshr": {
      const start = name.endsWith("l") ? c % bits : bits - (c % bits);
      return Number.parseInt((text + digits(b, bits)).slice(start, start + bits), 2);
    }
    default:
      return checked(name, operands, bits);
  }
}

/** `name` is an opcode, a predicate or an intrinsic, and `bits` is the first operand's width. */
export function operate(
  name: string,
  operands: readonly number[],
  flags: number,
  bits: number,
  resultBits: number,
): number {
  const [a, b] = operands;
  if (name === "select") return a === poison ? poison : operands[a ? 1 : 2];
  if (name === "udiv" || name === "sdiv" || name === "urem" || name === "srem")
    return divide(name, a, b, bits, flags);
  if (operands.includes(poison)) return poison;
  const checkedAgainst = (unsigned: number, asSigned: number): number => {
    const result = wrap(unsigned, resultBits);
    return (flags & Flag.nuw && result !== unsigned) ||
      (flags & Flag.nsw && signed(result, resultBits) !== asSigned)
      ? poison
      : result;
  };
  switch (name) {
    case "add":
    case "sub":
    case "mul":
      return checkedAgainst(exact(name, a, b), exact(name, signed(a, bits), signed(b, bits)));
    case "shl":
      return b >= bits ? poison : checkedAgainst(a * 2 ** b, signed(a, bits) * 2 ** b);
    case "lshr":
    case "ashr":
      return b >= bits || (flags & Flag.exact && a % 2 ** b !== 0)
        ? poison
        : wrap((name === "ashr" ? signed(a, bits) : a) >> b, bits);
    case "and":
      return a & b;
    case "or":
      return flags & Flag.disjoint && a & b ? poison : a | b;
    case "xor":
      return a ^ b;
    case "trunc":
      return checkedAgainst(a, signed(a, bits));
    case "zext":
    case "bitcast":
      return flags & Flag.nneg && signed(a, bits) < 0 ? poison : a;
    case "sext":
      return wrap(signed(a, bits), resultBits);
    default:
      if (name.startsWith("llvm.")) return intrinsic(name, operands, bits, resultBits);
      return flags & Flag.samesign && signed(a ^ b, bits) < 0 ? poison : Number(holds(name, a, b, bits));
  }
}

/** Picks one of `count` numbers, for a use of `undef` or for a frozen poison. */
export type Choose = (count: number) => number;

/** Calls `visit` once for each sequence of choices that it can make. */
export function forEachChoice(visit: (choose: Choose) => void): void {
  const trail: { picked: number; count: number }[] = [];
  do {
    let position = 0;
    visit((count) => (trail[position++] ??= { picked: 0, count }).picked);
    while (trail.length > 0 && ++trail[trail.length - 1].picked >= trail[trail.length - 1].count) trail.pop();
  } while (trail.length > 0);
}

function withinRange(value: number, attributes: AttributeSet): number {
  const range = attributes.get("range");
  return range &&
    wrap(value - Number(range.lower), range.bits) >= wrap(Number(range.upper - range.lower), range.bits)
    ? poison
    : value;
}

class Run {
  private readonly values = new Map<Value, number>();
  private readonly choose: Choose;

  constructor(fn: IrFunction, inputs: readonly number[], choose: Choose) {
    this.choose = choose;
    for (const argument of fn.args) {
      this.values.set(argument, withinRange(inputs[argument.index], argument.attributes));
    }
  }

  /** A vector stands for its last lane. */
  read(value: Value): number {
    if (value.kind === "aggregate" && value.type.kind === "vector")
      return this.read(value.operand(value.type.length - 1));
    if (value.kind === "aggregate")
      return this.read(value.operand(0)) + this.read(value.operand(1)) * 2 ** (widthOf(value.type) - 1);
    if (value.kind === "int" || value.kind === "zeroinitializer")
      return value.kind === "int" ? Number(value.value) : 0;
    if (value.kind === "undef" || value.kind === "poison")
      return value.kind === "undef" ? this.choose(2 ** widthOf(value.type)) : poison;
    const known = this.values.get(value);
    if (known === undefined) throw new Error(`%${value.name} is used where it has not been computed`);
    return known;
  }

  /** Returns false for undefined behaviour. */
  step(instruction: Instruction, from: BasicBlock): boolean {
    const result = this.compute(instruction, from);
    this.values.set(instruction, result);
    return result !== undefinedBehaviour;
  }

  private compute(instruction: Instruction, from: BasicBlock): number {
    if (instruction.kind === "phi") return this.read(instruction.valueFrom(from));
    const operands = (instruction.kind === "call" ? instruction.args : instruction.operands).map((operand) =>
      this.read(operand),
    );
    const [first] = operands;
    const [bits, resultBits] = [widthOf(instruction.operand(0).type), widthOf(instruction.type)];
    if (instruction.kind === "freeze") return first === poison ? this.choose(2 ** bits) : first;
    if (instruction.kind === "extractvalue")
      return first === poison ? poison : instruction.indices[0] ? first >> (bits - 1) : wrap(first, bits - 1);
    const name = instruction.kind === "icmp" ? instruction.predicate : operatorOf(instruction);
    if (name === "llvm.assume") return first === 1 ? 0 : undefinedBehaviour;
    return operate(name, operands, instruction.flags, bits, resultBits);
  }
}

/** What a function without loops returns. With a replacement, it is read wherever the original would be returned. */
export function evaluate(
  fn: IrFunction,
  inputs: readonly number[],
  choose: Choose,
  replacement?: readonly [Value, Value],
): number {
  const run = new Run(fn, inputs, choose);
  if (fn.args.some((argument) => argument.attributes.has("noundef") && run.read(argument) === poison))
    return undefinedBehaviour;
  for (let [from, block] = [fn.entry, fn.entry]; ;) {
    const { terminator } = block;
    for (const instruction of block)
      if (instruction !== terminator && !run.step(instruction, from)) return undefinedBehaviour;
    if (terminator.kind === "ret")
      return withinRange(
        run.read(terminator.value === replacement?.[0] ? replacement![1] : terminator.operand(0)),
        fn.returnAttributes,
      );
    const condition =
      terminator.kind !== "br" ? poison : terminator.condition ? run.read(terminator.condition) : 1;
    if (condition === poison) return undefinedBehaviour;
    [from, block] = [block, terminator.successors[condition ? 0 : 1]];
  }
}

type Behaviour = (inputs: readonly number[], choose: Choose) => number;

/** Tries every input, poison included. Describes one for which `after` can do what `before` cannot. */
export function findCounterexample(fn: IrFunction, before: Behaviour, after: Behaviour): string | undefined {
  let found: string | undefined;
  const outcomes = (behaviour: Behaviour, inputs: readonly number[]): Set<number> => {
    const results = new Set<number>();
    forEachChoice((choose) => void results.add(behaviour(inputs, choose)));
    return results;
  };
  forEachChoice((choose) => {
    const inputs = fn.args.map(({ type }) => choose(2 ** widthOf(type) + 1) - 1);
    const allowed = outcomes(before, inputs);
    if (found || allowed.has(undefinedBehaviour)) return;
    const wrong = [...outcomes(after, inputs)].find(
      (result) => result === undefinedBehaviour || !(allowed.has(poison) || allowed.has(result)),
    );
    if (wrong !== undefined)
      found = `for (${inputs.join(", ")}) it gives ${wrong}, not ${[...allowed].join(" or ")} (poison is ${poison})`;
  });
  return found;
}
