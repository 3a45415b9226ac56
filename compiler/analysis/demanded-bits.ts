// Which bits of each integer can affect what a function does.
import { asConstantInt } from "../ir/constants.ts";
import { bitLength } from "../ir/float.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Instruction } from "../ir/instruction.ts";
import { Flag } from "../ir/opcodes.ts";
import { scalarBits, scalarType } from "../ir/types.ts";
import { isInstruction, type Use, type Value } from "../ir/value.ts";
import { mayHaveSideEffects } from "./effects.ts";
import { knownBitsOf } from "./values/bits-of.ts";
import {
  funnelAmount,
  highMask,
  isPowerOfTwo,
  leadingZeros,
  lowMask,
  reverseGroups,
  signBit,
  trailingZeros,
} from "./values/integers.ts";
import type { KnownBits } from "./values/known-bits.ts";
import { queryAt } from "./values/query.ts";
import { operatorOf } from "./values/term.ts";

const isInteger = ({ type }: Value): boolean => scalarType(type).kind === "integer";
const isAlwaysLive = (instruction: Instruction): boolean =>
  instruction.isTerminator || instruction.isExceptionPad || mayHaveSideEffects(instruction);

/** The bits that a shift's flags make promises about count as read. */
function demandOfShiftBy(shift: Instruction, count: number, demanded: bigint, bits: number): bigint {
  const amount = BigInt(count);
  if (shift.kind === "shl")
    return (
      (demanded >> amount) |
      highMask(bits, shift.hasFlag(Flag.nsw) ? count + 1 : shift.hasFlag(Flag.nuw) ? count : 0)
    );
  const sign = shift.kind === "ashr" && demanded & highMask(bits, count) ? signBit(bits) : 0n;
  return (demanded << amount) | sign | (shift.hasFlag(Flag.exact) ? lowMask(count) : 0n);
}

/** Wider shifts by unknown amounts read every bit. */
const amountLimit = 256;

function demandOfShift(shift: Instruction, amounts: KnownBits, demanded: bigint, bits: number): bigint {
  const [fewest, most] = [amounts.one, amounts.greatest].map((amount) => Math.min(Number(amount), bits - 1));
  if (most - fewest > amountLimit) return -1n;
  let read = 0n;
  for (let count = fewest; count <= most; count++) read |= demandOfShiftBy(shift, count, demanded, bits);
  return read;
}

function demandOfFunnel(call: Instruction, index: number, demanded: bigint, bits: number): bigint {
  if (index === 2) return isPowerOfTwo(BigInt(bits)) ? BigInt(bits - 1) : -1n;
  const count = asConstantInt(call.operand(2))?.value;
  if (count === undefined) return -1n;
  const amount = funnelAmount(operatorOf(call), count, bits);
  return index === 0 ? demanded >> BigInt(amount) : demanded << BigInt(bits - amount);
}

/** The bits of an operand that some bits of the result depend on. It may have extra high bits set. */
function demandOfOperand(user: Instruction, index: number, demanded: bigint): bigint {
  const bits = scalarBits(user.operand(index).type);
  const known = (operand: number): KnownBits => knownBitsOf(user.operand(operand), queryAt(user));
  const operator = operatorOf(user);
  switch (operator) {
    case "add":
    case "sub":
    case "mul":
      return lowMask(bitLength(demanded));
    case "shl":
    case "lshr":
    case "ashr":
      return index === 0 ? demandOfShift(user, known(1), demanded, bits) : -1n;
    case "and":
    case "or": {
      // Where both operands decide a bit alone, one of them must still be kept.
      const [left, right] = [known(0), known(1)].map(({ zero, one }) => (operator === "and" ? zero : one));
      return demanded & ~(index === 0 ? right : left & ~right);
    }
    case "xor":
    case "phi":
    case "trunc":
    case "zext":
    case "shufflevector":
      return demanded;
    case "sext":
      return demanded > lowMask(bits) ? demanded | signBit(bits) : demanded;
    case "select":
      return index === 0 ? -1n : demanded;
    case "extractelement":
    case "insertelement":
      return index === user.operandCount - 1 ? -1n : demanded;
    case "llvm.bswap":
    case "llvm.bitreverse":
      return reverseGroups(demanded, bits, operator === "llvm.bswap" ? 8 : 1);
    case "llvm.ctlz":
      return highMask(bits, leadingZeros(known(0).one, scalarBits(user.type)) + 1);
    case "llvm.cttz":
      return lowMask(known(0).mostTrailingZeros + 1);
    case "llvm.fshl":
    case "llvm.fshr":
      return demandOfFunnel(user, index, demanded, bits);
    case "llvm.umin":
    case "llvm.umax":
    case "llvm.smin":
    case "llvm.smax":
      return ~lowMask(trailingZeros(demanded, bits));
    default:
      return -1n;
  }
}

export class DemandedBits {
  /** Every instruction that something live uses. Only an integer's mask means anything. */
  private readonly masks = new Map<Value, bigint>();
  private readonly unread = new Set<Use>();

  constructor(fn: IrFunction) {
    const pending = fn.instructions.filter(isAlwaysLive);
    for (const root of pending) this.masks.set(root, 0n);
    for (let user = pending.pop(); user; user = pending.pop()) {
      for (const use of user.operandUses) {
        const { value } = use;
        if (!isInstruction(value) && value.kind !== "argument") continue;
        const mask = this.demandThrough(user, use);
        const old = this.masks.get(value);
        if (!isInstruction(value) || (old !== undefined && (old | mask) === old)) continue;
        this.masks.set(value, (old ?? 0n) | mask);
        pending.push(value);
      }
    }
  }

  tracks(value: Value): boolean {
    return isInteger(value);
  }

  of(value: Value): bigint {
    return this.masks.get(value) ?? 0n;
  }

  needsAll(value: Value): boolean {
    return !isInteger(value) || this.of(value) === lowMask(scalarBits(value.type));
  }

  isLive(instruction: Instruction): boolean {
    return (
      isAlwaysLive(instruction) ||
      (isInteger(instruction) ? this.of(instruction) !== 0n : this.masks.has(instruction))
    );
  }

  /** Whether any other integer would do for this operand. */
  isUnread(use: Use): boolean {
    return this.unread.has(use);
  }

  private demandThrough(user: Instruction, use: Use): bigint {
    if (!isInteger(use.value)) return 0n;
    const wanted =
      !isInteger(user) || isAlwaysLive(user)
        ? -1n
        : this.of(user) && demandOfOperand(user, use.index, this.of(user));
    const mask = wanted & lowMask(scalarBits(use.value.type));
    if (mask === 0n) this.unread.add(use);
    else this.unread.delete(use);
    return mask;
  }
}
