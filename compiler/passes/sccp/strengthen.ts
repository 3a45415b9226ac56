// Uses ranges to add flags to instructions, and to turn signed ones into unsigned ones.
import { fits, isPowerOfTwo } from "../../analysis/values/integers.ts";
import { Range } from "../../analysis/values/range.ts";
import { neverOverflows } from "../../analysis/values/range-arithmetic.ts";
import { asConstantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { BinaryOperator, Cast } from "../../ir/instructions/operations.ts";
import { Flag } from "../../ir/opcodes.ts";
import { scalarBits } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { rangeIn, varying } from "./facts.ts";
import type { Solver } from "./solver.ts";

type RangeOf = (value: Value) => Range;

function unsignedForm(instruction: Instruction, rangeOf: RangeOf): Instruction | undefined {
  const { kind, operands, type, flags } = instruction;
  const [left, right] = operands;
  if (kind === "sext" || kind === "sitofp")
    return rangeOf(left).isNonNegative
      ? Object.assign(new Cast(kind === "sext" ? "zext" : "uitofp", left, type), { flags: Flag.nneg })
      : undefined;
  if (kind === "ashr")
    return rangeOf(left).isNonNegative ? new BinaryOperator("lshr", left, right, flags) : undefined;
  if (kind !== "sdiv" && kind !== "srem") return undefined;
  return operands.every((operand) => rangeOf(operand).isNonNegative)
    ? new BinaryOperator(kind === "sdiv" ? "udiv" : "urem", left, right, flags)
    : undefined;
}

/** The operand of an `and` that a mask of low bits leaves as it is. */
function operandWithinMask([value, right]: readonly Value[], rangeOf: RangeOf): Value | undefined {
  const mask = asConstantInt(right)?.value;
  return mask !== undefined && isPowerOfTwo(mask + 1n) && rangeOf(value).bounds(false)[1] <= mask
    ? value
    : undefined;
}

function wrapFlags(isSafe: (signed: boolean) => boolean): number {
  return (isSafe(false) ? Flag.nuw : 0) | (isSafe(true) ? Flag.nsw : 0);
}

function provenFlags(instruction: Instruction, rangeOf: RangeOf): number {
  const { kind, type } = instruction;
  const bits = scalarBits(type);
  const range = (index: number): Range => rangeOf(instruction.operand(index));
  switch (kind) {
    case "add":
    case "sub":
    case "mul":
      return wrapFlags((signed) => neverOverflows(kind, range(0), range(1), signed));
    case "shl": {
      // A shift that goes too far is poison with or without the flags.
      const amounts = range(1).intersect(Range.between(bits, 0n, BigInt(bits - 1)));
      const most = amounts.isEmpty ? 0n : amounts.bounds(false)[1];
      return wrapFlags((signed) =>
        range(0)
          .bounds(signed)
          .every((bound) => most < bits && fits(bound << most, bits, signed)),
      );
    }
    case "trunc":
      return wrapFlags((signed) =>
        range(0)
          .bounds(signed)
          .every((bound) => fits(bound, bits, signed)),
      );
    case "zext":
    case "uitofp":
      return range(0).isNonNegative ? Flag.nneg : 0;
    case "getelementptr":
      return instruction.hasFlag(Flag.nusw) &&
        instruction.indices.every((index) => rangeOf(index).isNonNegative)
        ? Flag.nuw
        : 0;
    default:
      return 0;
  }
}

export function strengthen(instruction: Instruction, solver: Solver): void {
  const rangeOf: RangeOf = (value) => {
    const fact = solver.factOf(value);
    return rangeIn(fact.kind === "unknown" ? varying : fact, value.type);
  };
  const unmasked = instruction.kind === "and" ? operandWithinMask(instruction.operands, rangeOf) : undefined;
  if (unmasked) return instruction.replaceAndErase(unmasked);
  const unsigned = unsignedForm(instruction, rangeOf)?.insertBefore(instruction);
  if (!unsigned) {
    instruction.flags |= provenFlags(instruction, rangeOf);
    return;
  }
  unsigned.debugLocation = instruction.debugLocation;
  unsigned.takeName(instruction);
  solver.assume(unsigned, varying);
  instruction.replaceAndErase(unsigned);
}
