// Simplifies a value for a user that looks at only some of its bits.
import { lowMask, signBit } from "../../../analysis/values/integers.ts";
import { bitLength } from "../../../ir/float.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { areZero, knownBits, signBits } from "../known-bits.ts";
import type { Node } from "../node.ts";
import type { Rule, RuleContext, RuleTable } from "../rules.ts";

const maxDepth = 5;

/** The bits of each operand that matter to these bits of the node, where not all do. */
function operandMasks(node: Node, mask: bigint): (bigint | undefined)[] {
  const { op, operands, type } = node;
  const right = operands[1]?.constant;
  // An exact shift promises something of the bits that it drops.
  const beforeShift = (count: bigint): bigint =>
    ((mask << count) & lowMask(type.bits)) | (node.hasFlag(Flag.exact) ? lowMask(Number(count)) : 0n);
  // prettier-ignore
  switch (op) {
    case "and": return [mask & (right ?? mask), mask];
    case "or": return [mask & ~(right ?? 0n), mask];
    case "xor": return [mask, mask];
    case "add": case "sub": case "mul": return [lowMask(bitLength(mask)), lowMask(bitLength(mask))];
    case "select": return [undefined, mask, mask];
    case "shl": return [right === undefined ? lowMask(bitLength(mask)) : mask >> right];
    case "lshr": return right === undefined || right >= type.bits ? [] : [beforeShift(right)];
    case "ashr": return right === undefined || right >= type.bits ? [] : [beforeShift(right) | signBit(type.bits)];
    case "trunc": return [mask];
    case "zext": case "anyext": return [mask & lowMask(operands[0].type.bits)];
    case "sextInPlace": return [(mask & lowMask(node.index)) | signBit(node.index)];
    default: return [];
  }
}

/** An operand that has the same bits under the mask. This is worth taking even if the node has other users. */
function bypass(node: Node, mask: bigint): Node | undefined {
  const [left, right] = node.operands;
  const upToTop = lowMask(bitLength(mask));
  // prettier-ignore
  switch (node.op) {
    case "and": return (mask & ~knownBits(left).zero & ~knownBits(right).one) === 0n ? left : undefined;
    case "or": case "xor": return areZero(right, mask) ? left : areZero(left, mask) ? right : undefined;
    case "add": case "sub": return mask !== lowMask(node.type.bits) && areZero(right, upToTop) ? left : undefined;
    case "sextInPlace": return mask <= lowMask(node.index) || signBits(left) > node.type.bits - node.index ? left : undefined;
    default: return undefined;
  }
}

/** A cheaper operation that has the same bits under the mask. */
function weaken(node: Node, mask: bigint, { graph, phase, target }: RuleContext): Node | undefined {
  const {
    op,
    type,
    operands: [left, right],
  } = node;
  if ((op === "zext" || op === "sext") && mask <= lowMask(left.type.bits))
    return graph.cast("anyext", left, type);
  const constant = right?.constant;
  if (constant === undefined) return undefined;
  if (op === "ashr" && constant < type.bits && mask <= lowMask(type.bits - Number(constant)))
    return graph.binary("lshr", left, right);
  if (op === "xor" && (mask & ~constant) === 0n) return right.is(-1n) ? undefined : graph.not(left);
  // A load can apply this mask for nothing, but not a smaller one.
  if (op === "and" && left.op === "load" && constant === lowMask(left.access.type.bits)) return undefined;
  if ((op === "and" || op === "or" || op === "xor") && (constant & ~mask) !== 0n)
    return graph.binary(op, left, constant & mask);

  const inner = left.operands[1]?.constant;
  if (
    inner === undefined ||
    constant >= type.bits ||
    inner >= type.bits ||
    (phase === "lowered" && !target.hasOperation(op, type))
  )
    return undefined;
  const cancels =
    op === "shl"
      ? left.op === "lshr" && (mask & lowMask(Number(constant))) === 0n
      : op === "lshr" && left.op === "shl" && mask <= lowMask(type.bits - Number(constant));
  return cancels
    ? graph.binary(
        constant >= inner ? op : left.op,
        left.operands[0],
        constant >= inner ? constant - inner : inner - constant,
      )
    : undefined;
}

function simplifyOwn(node: Node, mask: bigint, context: RuleContext, depth: number): Node | undefined {
  const weaker = weaken(node, mask, context);
  if (weaker) return weaker;
  const masks = operandMasks(node, mask);
  for (const [index, operand] of node.operands.entries()) {
    const demanded = masks[index];
    const simpler =
      demanded === undefined ? undefined : simplifyDemanded(operand, demanded, context, depth + 1);
    // The flags promised something of the bits that have changed.
    if (simpler)
      return context.graph.node(node.op, node.type, node.operands.with(index, simpler), {
        ...node.details,
        flags: 0,
      });
  }
  return undefined;
}

/** Something simpler than the value that has the same bits under the mask, if there is such a thing. */
export function simplifyDemanded(
  value: Node,
  mask: bigint,
  context: RuleContext,
  depth = 0,
): Node | undefined {
  if (
    !value.type.isInteger ||
    value.operands.length === 0 ||
    depth > maxDepth ||
    mask === lowMask(value.type.bits)
  )
    return undefined;
  const { graph } = context;
  const known = knownBits(value);
  if ((mask & ~(known.zero | known.one)) === 0n) return graph.constant(value.type, known.one);
  const skipped = bypass(value, mask);
  if (skipped || !value.hasOneUse) return skipped;

  const { order, origin } = graph;
  graph.moveTo(value);
  const simpler = simplifyOwn(value, mask, context, depth);
  Object.assign(graph, { order, origin });
  return simpler;
}

const simplifyOperands: Rule = (node, context) => {
  if (!node.type.isInteger) return undefined;
  const all = lowMask(node.type.bits);
  const { onlyValue } = knownBits(node);
  return onlyValue === undefined
    ? (bypass(node, all) ?? simplifyOwn(node, all, context, 0))
    : context.graph.constant(node.type, onlyValue);
};

export const demandedBitsRules: RuleTable = {
  "and or xor shl lshr ashr trunc sextInPlace": simplifyOperands,
  store(node, context) {
    const [pointer, value, more] = node.operands;
    const simpler =
      !more && node.access.type.isInteger && simplifyDemanded(value, lowMask(node.access.type.bits), context);
    return simpler && context.graph.copy(node, [pointer, simpler]);
  },
};
