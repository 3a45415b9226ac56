// What is known of the bits of a scalar integer node.
import { lowMask } from "../../analysis/values/integers.ts";
import { knownBitsOfOperation } from "../../analysis/values/known-bits-arithmetic.ts";
import { KnownBits } from "../../analysis/values/known-bits.ts";
import type { Node } from "./node.ts";

const maxDepth = 5;

export function knownBits(node: Node, depth = 0): KnownBits {
  const { op, operands, type } = node;
  const { bits } = type;
  if (op === "constant") return KnownBits.constant(bits, node.constant!);
  if (depth >= maxDepth || !type.isInteger) return new KnownBits(bits);
  const of = (index: number): KnownBits => knownBits(operands[index], depth + 1);
  const amount = operands[1]?.constant;
  // prettier-ignore
  switch (op) {
    case "and": return of(0).and(of(1));
    case "or": return of(0).or(of(1));
    case "xor": return of(0).xor(of(1));
    case "add": return of(0).plus(of(1));
    case "sub": return of(0).minus(of(1));
    case "mul": case "udiv": case "urem": return knownBitsOfOperation(op, [of(0), of(1)], 0, bits);
    case "umin": case "umax": return knownBitsOfOperation(`llvm.${op}`, [of(0), of(1)], 0, bits);
    case "shl": case "lshr": case "ashr": return amount === undefined ? shiftedByAny(op, of(0)) : of(0).shifted(op, Math.min(Number(amount), bits));
    case "zext": case "trunc": return of(0).resized(bits);
    case "sext": return of(0).resized(bits, true);
    case "anyext": return new KnownBits(bits, of(0).zero, of(0).one);
    case "sextInPlace": return of(0).resized(node.index).resized(bits, true);
    case "select": return of(1).either(of(2));
    case "ctpop": case "ctlz": return KnownBits.atMost(bits, BigInt(bits));
    case "frame": return new KnownBits(bits, BigInt(node.index - 1));
    case "load": return loaded(node, bits);
    case "result": return operands[0].op === "load" ? loaded(operands[0], bits) : new KnownBits(bits);
    default: return new KnownBits(bits, node.details.value);
  }
}

function shiftedByAny(op: string, value: KnownBits): KnownBits {
  if (op === "shl") return new KnownBits(value.bits, lowMask(value.trailingZeros));
  return op === "lshr" ? KnownBits.atMost(value.bits, value.greatest) : new KnownBits(value.bits);
}

function loaded({ access }: Node, bits: number): KnownBits {
  return access.extension === "zext"
    ? KnownBits.atMost(bits, lowMask(access.type.element.bits))
    : new KnownBits(bits);
}

/** How many of the top bits are sure to be equal. */
export function signBits(node: Node, depth = 0): number {
  const { op, operands, type } = node;
  const of = (index: number): number => signBits(operands[index], depth + 1);
  const structural = (): number => {
    const load = op === "result" ? operands[0] : node;
    if (load.op === "load")
      return load.access.extension === "sext" ? type.bits - load.access.type.element.bits + 1 : 1;
    // prettier-ignore
    switch (op) {
      case "sext": case "trunc": return of(0) + type.bits - operands[0].type.bits;
      case "sextInPlace": return Math.max(of(0), type.bits - node.index + 1);
      case "ashr": return of(0) + Number(operands[1].constant ?? 0);
      case "shl": return of(0) - Number(operands[1].constant ?? type.bits);
      case "and": case "or": case "xor": case "smin": case "smax": return Math.min(of(0), of(1));
      case "add": case "sub": return Math.min(of(0), of(1)) - 1;
      case "mul": return of(0) + of(1) - type.bits - 1;
      case "select": return Math.min(of(1), of(2));
      default: return 1;
    }
  };
  if (depth >= maxDepth || !type.isInteger) return 1;
  return Math.min(type.bits, Math.max(structural(), knownBits(node, depth).signBits));
}

export function areZero(node: Node, mask: bigint): boolean {
  return (mask & lowMask(node.type.bits) & ~knownBits(node).zero) === 0n;
}

export function isNonNegative(node: Node): boolean {
  return knownBits(node).isNonNegative;
}

export function haveNoCommonBits(left: Node, right: Node): boolean {
  const { greatest } = knownBits(left);
  return greatest !== lowMask(left.type.bits) && areZero(right, greatest);
}
