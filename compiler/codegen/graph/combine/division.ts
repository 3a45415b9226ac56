// Division by a constant, as a multiplication by its scaled reciprocal (Granlund and Montgomery, 1994).
import {
  isPowerOfTwo,
  lowMask,
  magnitude,
  signBit,
  trailingZeros,
} from "../../../analysis/values/integers.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { isNonNegative, knownBits } from "../known-bits.ts";
import { highProduct } from "../legalise/operations.ts";
import type { Node } from "../node.ts";
import type { Rule, RuleContext, RuleTable } from "../rules.ts";

/** The least shift past `bits`, and its factor, for which `n * factor >> (bits + shift)` is `n / divisor` up to `greatest`. */
function reciprocal(divisor: bigint, greatest: bigint, bits: number): { factor: bigint; shift: number } {
  const worst = greatest - ((greatest + 1n) % divisor);
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(bits + shift);
    const excess = divisor - 1n - ((power - 1n) % divisor);
    if (power > worst * excess) return { factor: (power + excess) / divisor, shift };
  }
}

const timesFactor = ({ graph, target }: RuleContext, value: Node, factor: bigint, signed: boolean): Node =>
  highProduct(graph, value, graph.constant(value.type, factor), signed, target);

function unsignedQuotient(context: RuleContext, dividend: Node, divisor: bigint): Node {
  const { graph } = context;
  const { bits } = dividend.type;
  if (isPowerOfTwo(divisor)) return graph.binary("lshr", dividend, trailingZeros(divisor, bits));
  const greatest = lowMask(bits - knownBits(dividend).leadingZeros);
  if (divisor > greatest) return graph.constant(dividend.type, 0);
  const { factor, shift } = reciprocal(divisor, greatest, bits);
  if (factor <= lowMask(bits))
    return graph.binary("lshr", timesFactor(context, dividend, factor, false), shift);
  const twos = trailingZeros(divisor, bits);
  if (twos > 0)
    return unsignedQuotient(context, graph.binary("lshr", dividend, twos), divisor >> BigInt(twos));
  // The factor has one bit too many, so the dividend is added in a way that cannot overflow.
  const high = timesFactor(context, dividend, factor, false);
  const average = graph.binary("add", graph.binary("lshr", graph.binary("sub", dividend, high), 1), high);
  return graph.binary("lshr", average, shift - 1);
}

function signedQuotient(context: RuleContext, dividend: Node, divisor: bigint, exact: boolean): Node {
  const { graph } = context;
  const { bits } = dividend.type;
  const size = magnitude(divisor);
  if (isPowerOfTwo(size)) {
    const twos = trailingZeros(size, bits);
    const bias = (): Node => graph.binary("lshr", graph.binary("ashr", dividend, bits - 1), bits - twos);
    const quotient = graph.binary(
      "ashr",
      exact || twos === 0 ? dividend : graph.binary("add", dividend, bias()),
      twos,
    );
    return divisor < 0n ? graph.negate(quotient) : quotient;
  }
  const { factor, shift } = reciprocal(size, divisor < 0n ? signBit(bits) : lowMask(bits - 1), bits);
  const high = timesFactor(context, dividend, divisor < 0n ? -factor : factor, true);
  const wrapped = factor >= signBit(bits) ? graph.binary(divisor < 0n ? "sub" : "add", high, dividend) : high;
  const floor = graph.binary("ashr", wrapped, shift);
  return graph.binary("add", floor, graph.binary("lshr", wrapped, bits - 1));
}

const divideByConstant: Rule = (node, context) => {
  const { graph, target } = context;
  const {
    op,
    type,
    operands: [dividend, divisor],
  } = node;
  if (!divisor.constant || type.bits === 1) return undefined;
  if (op === "urem" && isPowerOfTwo(divisor.constant))
    return graph.binary("and", dividend, divisor.constant - 1n);
  const isSigned = op.startsWith("s");
  if (
    type.bits > target.integerWidths.at(-1)! &&
    !isPowerOfTwo(isSigned ? magnitude(divisor.signedConstant!) : divisor.constant)
  )
    return undefined;
  const quotient = isSigned
    ? signedQuotient(context, dividend, divisor.signedConstant!, node.hasFlag(Flag.exact))
    : unsignedQuotient(context, dividend, divisor.constant);
  return op.endsWith("div")
    ? quotient
    : graph.binary("sub", dividend, graph.binary("mul", quotient, divisor));
};

const dropSign: Rule = ({ op, type, flags, operands: [left, right] }, { graph }) =>
  type.isInteger &&
  isNonNegative(right) &&
  isNonNegative(left) &&
  graph.binary(`u${op.slice(1)}`, left, right, flags);

export const divisionRules: RuleTable = {
  "sdiv srem": dropSign,
  "udiv urem sdiv srem": divideByConstant,
};
