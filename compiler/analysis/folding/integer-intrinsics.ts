// The integer intrinsics, one lane at a time.
import {
  allOnes,
  constantAggregate,
  constantInt,
  isUndefOrPoison,
  nullValue,
  poison,
  undef,
  type Constant,
  type ConstantInt,
} from "../../ir/constants.ts";
import { compareIntegers } from "../../ir/fold/comparisons.ts";
import { scalarBits, type Type } from "../../ir/types.ts";
import {
  clamp,
  countOnes,
  fits,
  funnelAmount,
  funnelLeft,
  leadingZeros,
  limitsOf,
  magnitude,
  reverseGroups,
  signBit,
  trailingZeros,
} from "../values/integers.ts";
import { extremes } from "../values/predicates.ts";
import { exactOperations } from "../values/range-arithmetic.ts";

const read = (operand: ConstantInt, signed: boolean): bigint =>
  signed ? operand.signedValue : operand.value;

/** The value that a minimum or a maximum cannot go past. */
function extremeLimit(operator: string, type: Type): Constant {
  return constantInt(type, limitsOf(scalarBits(type), operator[5] === "s")[operator.endsWith("max") ? 1 : 0]);
}

/** An `undef` is taken as whichever value gives the simplest result. */
function foldWithUndef(
  operator: string,
  type: Type,
  [first, second, third]: readonly Constant[],
): Constant | undefined {
  const name = operator.slice(5);
  if (operator in extremes) return first === second ? first : extremeLimit(operator, type);
  if (/^[su](add|sub)\.sat$/.test(name))
    return first === second ? first : name.includes("add") ? allOnes(type) : nullValue(type);
  if (/^[su]add\.with/.test(name) && type.kind === "struct")
    return constantAggregate(type, [allOnes(first.type), nullValue(type.fields[1])]);
  if (/^([su](sub|mul)\.with\.overflow|[su]mul\.fix(\.sat)?|ctpop|[su]cmp)$/.test(name))
    return nullValue(type);
  if (/^(ct[lt]z|abs)$/.test(name))
    return second.kind === "int" && second.value ? poison(type) : nullValue(type);
  if (name === "bswap" || name === "bitreverse") return first;
  if (name !== "fshl" && name !== "fshr") return undefined;
  if (third.kind === "undef" || first === second) return name === "fshl" ? first : second;
  if (third.kind === "int" && third.value % BigInt(third.type.bits) === 0n)
    return name === "fshl" ? first : second;
  return foldIntegerIntrinsic(
    operator,
    type,
    [first, second, third].map((operand) => (operand.kind === "undef" ? nullValue(type) : operand)),
  );
}

function foldArithmetic(name: string, type: Type, [a, b, c]: readonly ConstantInt[]): Constant | undefined {
  const [, sign, arithmetic, variant] =
    /^([su])(add|sub|mul|shl)\.(sat|with\.overflow|fix|fix\.sat)$/.exec(name) ?? [];
  if (!variant) return undefined;
  const { bits } = a.type;
  const signed = sign === "s";
  if (arithmetic === "shl")
    return b.value >= bits
      ? poison(type)
      : constantInt(type, clamp(read(a, signed) << b.value, bits, signed));
  const exact = exactOperations[arithmetic](read(a, signed), read(b, signed)) >> (c?.value ?? 0n);
  if (type.kind === "struct")
    return constantAggregate(type, [
      constantInt(a.type, exact),
      constantInt(type.fields[1], !fits(exact, bits, signed)),
    ]);
  return constantInt(type, variant.endsWith("sat") ? clamp(exact, bits, signed) : exact);
}

function foldKnown(operator: string, type: Type, operands: readonly ConstantInt[]): Constant | undefined {
  const [a, b, c] = operands;
  const { bits } = a.type;
  const order = extremes[operator];
  if (order) return compareIntegers(order, a, b) ? a : b;
  const name = operator.slice(5);
  switch (name) {
    case "ctpop":
      return constantInt(type, countOnes(a.value));
    case "ctlz":
    case "cttz":
      return a.value === 0n && b.value
        ? poison(type)
        : constantInt(type, (name === "ctlz" ? leadingZeros : trailingZeros)(a.value, bits));
    case "abs":
      return a.value === signBit(bits) && b.value
        ? poison(type)
        : constantInt(type, magnitude(a.signedValue));
    case "bswap":
    case "bitreverse":
      return constantInt(type, reverseGroups(a.value, bits, name === "bswap" ? 8 : 1));
    case "fshl":
    case "fshr":
      return constantInt(type, funnelLeft(a.value, b.value, funnelAmount(operator, c.value, bits), bits));
    case "scmp":
    case "ucmp":
      return constantInt(type, a === b ? 0 : compareIntegers(name === "scmp" ? "slt" : "ult", a, b) ? -1 : 1);
    default:
      return foldArithmetic(name, type, operands);
  }
}

export function foldIntegerIntrinsic(
  operator: string,
  type: Type,
  operands: readonly Constant[],
): Constant | undefined {
  if (operands.every((operand) => operand.kind === "int")) return foldKnown(operator, type, operands);

  if (!operands.every((operand) => operand.kind === "int" || isUndefOrPoison(operand))) return undefined;
  return foldWithUndef(
    operator,
    type,
    operands.map((operand) => (isUndefOrPoison(operand) ? undef(operand.type) : operand)),
  );
}
