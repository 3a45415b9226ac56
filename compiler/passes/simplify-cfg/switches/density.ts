// Renumbering the cases of a sparse switch, so that it can use a table.
import { greater, isPowerOfTwo, lesser, trailingZeros } from "../../../analysis/values/integers.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import { bitLength } from "../../../ir/float.ts";
import type { Switch } from "../../../ir/instructions/control.ts";
import type { IntegerType } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { Builder } from "../../../ir/builder.ts";
import { isDeadEnd } from "../block-shapes.ts";
import type { Scope } from "../rule.ts";

/** Back ends build no jump table for fewer. */
const leastCases = 4;
const leastPercentFilled = 40n;

export function isDense(count: number, span: bigint): boolean {
  return BigInt(count) * 100n >= span * leastPercentFilled;
}

export function fitsRegister(bits: bigint | number, layout: DataLayout): boolean {
  return layout.rules.legalIntegerWidths.some((width) => bits <= width);
}

export function boundsOf(values: readonly bigint[]): { least: bigint; greatest: bigint; span: bigint } {
  const [least, greatest] = [values.reduce(lesser), values.reduce(greater)];
  return { least, greatest, span: greatest - least + 1n };
}

function mayRenumber({ condition, caseValues, module }: Switch): boolean {
  const { bits } = condition.type as IntegerType;
  return caseValues.length >= leastCases && bits <= 64 && fitsRegister(bits, module.dataLayout);
}

function renumber(
  instruction: Switch,
  values: readonly bigint[],
  condition: (builder: Builder) => Value,
): boolean {
  if (!isDense(values.length, boundsOf(values).span)) return false;
  instruction.caseValues = values.map((value) =>
    constantInt(instruction.condition.type as IntegerType, value),
  );
  instruction.setOperand(0, condition(new Builder(instruction)));
  return true;
}

/** Cases that are all powers of two are numbered by their exponents. */
export function switchOnExponent(instruction: Switch, { costs }: Scope): boolean {
  const { condition, caseValues, context } = instruction;
  if (!mayRenumber(instruction) || !costs.countsZerosCheaply || !isDeadEnd(instruction.defaultBlock))
    return false;
  if (!caseValues.every(({ value }) => isPowerOfTwo(value))) return false;
  return renumber(
    instruction,
    caseValues.map(({ value }) => BigInt(bitLength(value) - 1)),
    (builder) => builder.intrinsic("llvm.cttz", [condition.type], [condition, constantInt(context.i1, true)]),
  );
}

/** Evenly spaced cases are rotated together. The bits that come round keep any other value out of range. */
export function switchOnQuotient(instruction: Switch): boolean {
  if (!mayRenumber(instruction)) return false;
  const { condition } = instruction;
  const type = condition.type as IntegerType;
  const values = instruction.caseValues.map(({ signedValue }) => signedValue);
  const { least, span } = boundsOf(values);
  if (isDense(values.length, span)) return false;
  const offsetBits = values.reduce((bits, value) => bits | (value - least), 0n);
  const shift = BigInt(trailingZeros(offsetBits, type.bits));
  return renumber(
    instruction,
    values.map((value) => (value - least) >> shift),
    (builder) => {
      const offset = builder.binary("sub", condition, least);
      return builder.intrinsic(
        "llvm.fshl",
        [type],
        [offset, offset, constantInt(type, BigInt(type.bits) - shift)],
      );
    },
  );
}
