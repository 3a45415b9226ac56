// One view of instructions, intrinsic calls and constant expressions, and of operations that exist nowhere.
import type { Instruction } from "../../ir/instruction.ts";
import {
  opcodes,
  swappedPredicate,
  type FloatPredicate,
  type IntegerPredicate,
  type Opcode,
} from "../../ir/opcodes.ts";
import { scalarBits, withScalarType, type Type } from "../../ir/types.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import { isCall } from "../effects.ts";

export type Predicate = IntegerPredicate | FloatPredicate;

export interface Term {
  /** An opcode, or an intrinsic's name such as `llvm.umax`. */
  readonly operator: string;
  readonly type: Type;
  /** A call's are its arguments. */
  readonly operands: readonly Value[];
  readonly flags: number;
  readonly predicate: Predicate | undefined;
  /** The instruction that has the other details, such as a mask. Its own operands may be different. */
  readonly origin: Instruction | undefined;
}

/** It is empty for a value that is not the result of an operation. */
export function operatorOf(value: Value): string {
  if (value.kind === "call") return value.intrinsic ?? "call";
  return isInstruction(value) ? value.kind : value.kind === "expression" ? value.opcode : "";
}

export function termOfInstruction(
  origin: Instruction,
  operands = isCall(origin) ? origin.args : origin.operands,
): Term {
  const predicate = origin.kind === "icmp" || origin.kind === "fcmp" ? origin.predicate : undefined;
  return {
    operator: operatorOf(origin),
    type: origin.type,
    operands,
    flags: origin.flags,
    predicate,
    origin,
  };
}

export function termOf(value: Value): Term | undefined {
  if (isInstruction(value)) return termOfInstruction(value);
  return value.kind === "expression"
    ? operation(value.opcode, value.operands, value.flags, value.type)
    : undefined;
}

export function operation(
  operator: string,
  operands: readonly Value[],
  flags = 0,
  type = operands[0].type,
): Term {
  return { operator, type, operands, flags, predicate: undefined, origin: undefined };
}

export function comparison(predicate: IntegerPredicate, left: Value, right: Value): Term {
  const type = withScalarType(left.type, left.context.i1);
  return { operator: "icmp", type, operands: [left, right], flags: 0, predicate, origin: undefined };
}

const commutativeOthers =
  /^([if]cmp|llvm\.([su](min|max)|[su]add\.sat|[su](add|mul)\.with\.overflow|[su]?mul\.fix(\.sat)?|(min|max)(num|imum|imumnum)|fma|fmuladd|experimental\.constrained\.f(add|mul)))$/;

/** Whether its first two operands may be exchanged, along with its predicate if it has one. */
export function isCommutative(operator: string): boolean {
  return opcodes[operator as Opcode]?.commutative ?? commutativeOthers.test(operator);
}

export function commuted(term: Term): Term {
  const [first, second, ...rest] = term.operands;
  return {
    ...term,
    operands: [second, first, ...rest],
    predicate: term.predicate && swappedPredicate(term.predicate),
  };
}

/** Whether it is `i1` or a vector of it. */
export function isBoolean(type: Type): boolean {
  return scalarBits(type) === 1;
}

/** The literal that leaves the other operand as it is, and the one that decides the result alone. */
export const identities: Readonly<Record<string, string | undefined>> = {
  add: "0",
  sub: "0",
  or: "0",
  xor: "0",
  shl: "0",
  lshr: "0",
  ashr: "0",
  mul: "1",
  udiv: "1",
  sdiv: "1",
  and: "allones",
  fadd: "-0.0",
  fsub: "0.0",
  fmul: "1.0",
  fdiv: "1.0",
};
export const absorbers: Readonly<Record<string, string | undefined>> = { and: "0", mul: "0", or: "allones" };
