// What NVPTX does about the floating-point operations that it has no instruction for.
import { lowMask, signBit } from "../../../analysis/values/integers.ts";
import { FatalError } from "../../../codegen/backend.ts";
import type { Graph } from "../../../codegen/graph/graph.ts";
import {
  expandNanExtreme,
  inWiderFloat,
  onSignBit,
  unrollIfNeeded,
} from "../../../codegen/graph/legalise/operations.ts";
import { unsupportedNode } from "../../../codegen/graph/legalise/round.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import type { Rule, RuleContext, RuleTable } from "../../../codegen/graph/rules.ts";
import {
  bf16,
  f16,
  f32,
  f64,
  i1,
  i16,
  i32,
  intType,
  type ValueType,
} from "../../../codegen/graph/value-type.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { ptx } from "../machine/opcodes.ts";
import { ifMissing, type Nvptx } from "./legality.ts";

type Context = RuleContext<Nvptx>;

/** bfloat has `fma` before it has the other operations, and never flushes. */
const canUseFma = ({ type }: Node, { target }: Context): boolean =>
  type.element === bf16 && target.hasOperation("fma", type) && !target.ftz;

const hasPackedSign = (type: ValueType, { target }: Context): boolean =>
  type.element === f16 || target.hasOperation("fabs", type);

export const floatUnrolling: RuleTable<Nvptx> = {
  "fdiv frem fma sqrt minnum maxnum minimum maximum floor ceil ftrunc rint round sin cos tanh exp2 log2":
    unrollIfNeeded,
  "fpext fptrunc fptosi fptoui sitofp uitofp": unrollIfNeeded,
  "fadd fsub fmul": (node, context) => !canUseFma(node, context) && unrollIfNeeded(node, context),
  fneg: (node, context) => node.type.element !== f16 && unrollIfNeeded(node, context),
  fabs: (node, context) =>
    !(node.type.element === f16 && context.target.hasOperation("fadd", node.type)) &&
    unrollIfNeeded(node, context),
  copysign: (node, context) => !hasPackedSign(node.type, context) && unrollIfNeeded(node, context),
};

const lowerArithmetic: Rule<Nvptx> = (node, context) => {
  const { graph } = context;
  const {
    op,
    type,
    operands: [left, right],
  } = node;
  if (!canUseFma(node, context)) return inWiderFloat(graph, node);
  const lane = graph.float(bf16, op === "fadd" ? 1 : op === "fsub" ? -1 : -0);
  const bits = type.isVector ? graph.constant(i32, lane.constant! * 0x1_0001n) : lane;
  // Unlike the IR's own constants, this one takes its turn among the operands.
  bits.order ||= graph.order;
  const neutral = graph.bitcast(bits, type);
  const factors =
    op === "fadd" ? [left, neutral, right] : op === "fsub" ? [right, neutral, left] : [left, right, neutral];
  return graph.node("fma", type, factors, { flags: node.flags });
};

const lowerRemainder: Rule<Nvptx> = (node, { graph }) => {
  const {
    type,
    flags,
    operands: [dividend, divisor],
  } = node;
  if (type.bits === 16) return inWiderFloat(graph, node);
  const quotient = graph.unary("ftrunc", graph.binary("fdiv", dividend, divisor, flags), flags);
  const remainder = graph.node("fma", type, [graph.unary("fneg", quotient), divisor, dividend]);
  return node.hasFlag(Flag.ninf)
    ? remainder
    : graph.select(ptx(graph, i1, `testp.infinite.${type.name} \t$d0, $0;`, [divisor]), dividend, remainder);
};

/** Rounds halves away from zero. A number too large to have a fraction is left as it is. */
const lowerRound: Rule<Nvptx> = (node, { graph }) => {
  const {
    type,
    operands: [value],
  } = node;
  if (type.bits === 16) return inWiderFloat(graph, node);
  const size = graph.unary("fabs", value);
  const [isLarge, isSmall] = [
    graph.compare("ogt", size, type === f32 ? 2 ** 23 : 2 ** 52),
    graph.compare("olt", size, 0.5),
  ];
  if (type === f64) {
    const rounded = graph.select(
      isSmall,
      graph.float(f64, 0),
      graph.unary("ftrunc", graph.binary("fadd", size, graph.float(f64, 0.5))),
    );
    return graph.select(isLarge, value, graph.binary("copysign", rounded, value));
  }
  const half = graph.binary("or", graph.binary("and", graph.bitcast(value, i32), 0x8000_0000), 0x3f00_0000);
  const rounded = graph.unary("ftrunc", graph.binary("fadd", value, graph.bitcast(half, f32)));
  return graph.select(isSmall, graph.unary("ftrunc", value), graph.select(isLarge, value, rounded));
};

function selectBySign(graph: Graph, value: Node, sign: Node): Node {
  const { bits } = sign.type;
  const size = graph.unary("fabs", value);
  return graph.select(
    graph.cast("trunc", graph.binary("lshr", graph.bitcast(sign, intType(bits)), bits - 1), i1),
    graph.unary("fneg", size),
    size,
  );
}

/** A conversion keeps the sign, so it need not be done. */
const copyConvertedSign: Rule<Nvptx> = ({ type, operands: [value, sign] }, { graph, target }) => {
  if ((sign.op !== "fpext" && sign.op !== "fptrunc") || type.isVector) return undefined;
  const [source] = sign.operands;
  if (target.hasOperation("fabs", type)) return selectBySign(graph, value, source);
  const { bits } = source.type;
  const size = graph.binary("and", graph.bitcast(value, i16), lowMask(15));
  const top = graph.binary("and", graph.bitcast(source, intType(bits)), signBit(bits));
  return graph.bitcast(
    graph.binary("or", size, graph.cast("trunc", graph.binary("lshr", top, bits - 16), i16)),
    type,
  );
};

const lowerCopySign: Rule<Nvptx> = (node, { graph, target }) => {
  const {
    type,
    operands: [value, sign],
  } = node;
  if (type.isVector || !target.hasOperation("fabs", type)) return onSignBit(graph, node);
  return selectBySign(graph, value, sign);
};

/** These instructions only approximate, so the IR or the options must allow that. */
const lowerApproximation: Rule<Nvptx> = (node, { graph, target }) => {
  const { op, type, origin } = node;
  const isAllowed =
    op === "exp2" || (op === "log2" ? target.options["nvptx-approx-log2f32"] : node.hasFlag(Flag.afn));
  if (!isAllowed && op !== "log2" && type === f32)
    throw new FatalError(
      `Cannot select: an approximation needs the afn flag: f32 = f${op}\nIn function: ${origin?.function.name}`,
    );
  if (!isAllowed || type === f64) throw unsupportedNode(node);
  return type.bits === 16 && !target.hasOperation(op, type) && inWiderFloat(graph, node);
};

/** Rounds to odd, so that a second rounding to fewer bits is as good as one. */
function roundToOdd(graph: Graph, wide: Node): Node {
  const narrow = graph.cast("fptrunc", wide, f32);
  const [back, bits] = [graph.cast("fpext", narrow, f64), graph.bitcast(narrow, i32)];
  const step = graph.select(
    graph.compare("ogt", graph.unary("fabs", wide), graph.unary("fabs", back)),
    graph.constant(i32, 1),
    graph.constant(i32, -1),
  );
  const odd = graph.select(
    graph.compare("ne", graph.binary("and", bits, 1), 0),
    bits,
    graph.binary("add", bits, step),
  );
  return graph.bitcast(graph.select(graph.compare("ueq", wide, back), bits, odd), f32);
}

const truncateToBfloat: Rule<Nvptx> = ({ type, operands: [value] }, { graph, target: { subtarget } }) => {
  if (type !== bf16 || subtarget.has(90, 78)) return undefined;
  if (value.type === f64) return graph.cast("fptrunc", roundToOdd(graph, value), bf16);
  if (subtarget.has(80, 70)) return undefined;
  const bits = graph.bitcast(value, i32);
  const rounded = graph.binary(
    "add",
    graph.binary("add", graph.binary("and", graph.binary("lshr", bits, 16), 1), bits),
    0x7fff,
  );
  const chosen = graph.select(
    graph.compare("uno", value, value),
    graph.binary("or", bits, 0x40_0000),
    rounded,
  );
  return graph.bitcast(graph.cast("trunc", graph.binary("lshr", chosen, 16), i16), bf16);
};

const extendBfloat: Rule<Nvptx> = ({ type, operands: [value] }, { graph, target: { subtarget } }) => {
  if (value.type !== bf16 || subtarget.has(90, 78)) return undefined;
  if (type === f64) return graph.cast("fpext", graph.cast("fpext", value, f32), f64);
  return (
    !subtarget.has(80, 71) &&
    graph.bitcast(graph.binary("shl", graph.cast("anyext", graph.bitcast(value, i16), i32), 16), f32)
  );
};

const lowerConversion: Rule<Nvptx> = (node, { graph, target }) => {
  const {
    op,
    type,
    operands: [value],
  } = node;
  if (value.type === i1)
    return graph.cast(
      op,
      ptx(graph, i32, `selp.b32 \t$d0, ${op === "sitofp" ? -1 : 1}, 0, $0;`, [value]),
      type,
    );
  if ((type === bf16 || value.type === bf16) && !target.subtarget.has(90, 78))
    return inWiderFloat(graph, node);
  return type === i1 && graph.compare("ne", graph.cast(op, value, i16), 0);
};

export const floatLowering: RuleTable<Nvptx> = {
  "fadd fsub fmul": ifMissing(lowerArithmetic),
  "fdiv sqrt minnum maxnum floor ceil ftrunc rint fabs": ifMissing((node, { graph }) =>
    node.op === "fabs" && node.type !== f16 ? onSignBit(graph, node) : inWiderFloat(graph, node),
  ),
  fma: ifMissing((node, { graph }) => inWiderFloat(graph, node, node.type === f16 ? f64 : f32)),
  fneg: ifMissing((node, { graph }) => onSignBit(graph, node)),
  copysign: [copyConvertedSign, ifMissing(lowerCopySign)],
  frem: lowerRemainder,
  round: lowerRound,
  "minimum maximum": ifMissing((node, { graph, target }) =>
    expandNanExtreme(graph, node, target.hasOperation("maxnum", node.type)),
  ),
  "sin cos tanh exp2 log2": lowerApproximation,
  fcmp: (node, { graph, target }) =>
    !target.hasOperation("fcmp", node.operands[0].type) && inWiderFloat(graph, node),
  fptrunc: truncateToBfloat,
  fpext: extendBfloat,
  "sitofp uitofp fptosi fptoui": lowerConversion,
};
