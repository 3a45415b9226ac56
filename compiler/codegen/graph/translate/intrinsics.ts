// Translates the intrinsics that every target has.
import { limitsOf, magnitude, signBit } from "../../../analysis/values/integers.ts";
import { floatInfinity } from "../../../ir/float.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { Flag } from "../../../ir/opcodes.ts";
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { identities, isTransfer, joinerOf, withoutCode } from "../../intrinsic-kinds.ts";
import type { Graph } from "../graph.ts";
import { highProduct, onLanes } from "../legalise/operations.ts";
import type { Node } from "../node.ts";
import { firstShare, i1, i32, i64, intType, type ValueType } from "../value-type.ts";
import type { BlockBuilder } from "./block-builder.ts";
import { translateBlockMove } from "./memory.ts";
import { requireNativeFloats } from "./operations.ts";

interface Call {
  readonly graph: Graph;
  readonly builder: BlockBuilder;
  readonly call: CallInstruction;
  /** Without `llvm.`. */
  readonly name: string;
  readonly args: Node[];
  /** That of the result's first piece. */
  readonly type: ValueType;
}

type Translation = (call: Call) => Node | Node[];

const sameOperation =
  (op?: string, count?: number): Translation =>
  ({ graph, builder, name, type, args, call }) =>
    graph.node(op ?? name, type, args.slice(0, count), { flags: builder.flagsOf(call) });

/** A remainder as an i32. A wide dividend is taken 32 bits at a time. */
function remainderOf(graph: Graph, dividend: Node, divisor: number): Node {
  if (dividend.type.bits <= 64) return graph.resize(graph.binary("urem", dividend, divisor), i32);
  let remainder = graph.constant(i64, 0);
  for (let shift = 32 * Math.floor((dividend.type.bits - 1) / 32); shift >= 0; shift -= 32) {
    const digit = graph.cast("zext", graph.cast("trunc", graph.binary("lshr", dividend, shift), i32), i64);
    remainder = graph.binary("urem", graph.binary("or", graph.binary("shl", remainder, 32), digit), divisor);
  }
  return graph.cast("trunc", remainder, i32);
}

const funnelShift: Translation = ({ graph, name, type, args }) =>
  onLanes(graph, type, args, ([high, low, amount]) => {
    const { bits } = high.type;
    const unshifted = name === "fshl" ? high : low;
    if (bits === 1) return unshifted;
    if (bits === nextPowerOfTwo(bits))
      return graph.node(name, high.type, [high, low, graph.resize(amount, i32)]);
    const count = remainderOf(graph, amount, bits);
    const rest = graph.binary("sub", graph.constant(i32, bits), count);
    const mixed = graph.binary(
      "or",
      graph.binary("shl", high, name === "fshl" ? count : rest),
      graph.binary("lshr", low, name === "fshl" ? rest : count),
    );
    return graph.select(graph.compare("eq", count, 0), unshifted, mixed);
  });

function withOverflow({ graph, builder, name, args: [left, right] }: Call): [result: Node, overflowed: Node] {
  const { target } = builder.state;
  const [sign, op] = [name[0], name.slice(1, 4)];
  const result = graph.binary(op, left, right);
  if (op === "mul") {
    const { type } = left;
    const high = highProduct(graph, left, right, sign === "s", target);
    return [
      result,
      graph.compare("ne", high, sign === "s" ? graph.binary("ashr", result, type.element.bits - 1) : 0),
    ];
  }
  if (sign === "u") return [result, graph.compare(op === "add" ? "ult" : "ugt", result, left)];
  return [
    result,
    graph.binary(
      "xor",
      graph.compare(op === "add" ? "slt" : "sgt", right, 0),
      graph.compare("slt", result, left),
    ),
  ];
}

const saturating: Translation = (call) => {
  const {
    graph,
    name,
    type,
    args: [left, right],
  } = call;
  if (name === "uadd.sat") return graph.binary("add", graph.binary("umin", left, graph.not(right)), right);
  if (name === "usub.sat") return graph.binary("sub", graph.binary("umax", left, right), right);
  const [result, overflowed] = withOverflow(call);
  const { bits } = type.element;
  return graph.select(
    overflowed,
    graph.binary("xor", graph.binary("ashr", result, bits - 1), signBit(bits)),
    result,
  );
};

const saturatingShift: Translation = ({ graph, name, type, args: [value, amount] }) => {
  const isSigned = name === "sshl.sat";
  const shifted = graph.binary("shl", value, amount);
  const [least, greatest] = limitsOf(type.element.bits, isSigned).map((limit) => graph.constant(type, limit));
  const limit = isSigned ? graph.select(graph.compare("slt", value, 0), least, greatest) : greatest;
  return graph.select(
    graph.compare("ne", graph.binary(isSigned ? "ashr" : "lshr", shifted, amount), value),
    limit,
    shifted,
  );
};

const saturatingConversion: Translation = ({ graph, name, type, args: [value] }) => {
  const [least, greatest] = limitsOf(type.element.bits, name === "fptosi.sat");
  const clampTo = (limit: bigint, test: Node, otherwise: Node): Node =>
    graph.select(test, graph.constant(type, limit), otherwise);
  const converted = clampTo(
    greatest,
    graph.compare("oge", value, greatest + 1n),
    graph.cast(name.slice(0, 6), value, type),
  );
  return clampTo(
    0n,
    graph.compare("uno", value, value),
    clampTo(least, graph.compare("ole", value, least), converted),
  );
};

/** The classes of `llvm.is.fpclass` are ranges of the bits. */
const testFloatClass: Translation = ({ graph, type, args: [value, classes] }) => {
  const { bits, float } = value.type.element;
  const raw = graph.bitcast(value, value.type.withElement(intType(bits)));
  const infinity = floatInfinity(float!);
  const leastNormal = infinity & -infinity;
  const quiet = infinity + leastNormal / 2n;
  const within = (operand: Node, from: bigint, to: bigint): Node =>
    graph.compare("ult", graph.binary("sub", operand, from), to - from);
  const size = graph.binary("and", raw, signBit(bits) - 1n);
  const bounds = [0n, 1n, leastNormal, infinity, infinity + 1n];
  const signed = (sign: bigint): Node[] =>
    bounds.slice(1).map((end, index) => within(raw, sign + bounds[index], sign + end));
  const tests = [
    within(size, infinity + 1n, quiet),
    within(size, quiet, signBit(bits)),
    ...signed(signBit(bits)).reverse(),
    ...signed(0n),
  ];
  return tests
    .filter((_, bit) => (classes.constant! >> BigInt(bit)) & 1n)
    .reduce((any, test) => graph.binary("or", any, test), graph.constant(type, 0));
};

/** Joins each lane of the first half with its fellow in the second, until one is left. */
function joinHalves(lanes: readonly Node[], join: (one: Node, other: Node) => Node): Node {
  if (lanes.length === 1) return lanes[0];
  const half = firstShare(lanes.length);
  const joined = lanes
    .slice(0, half)
    .map((lane, at) => (at + half < lanes.length ? join(lane, lanes[at + half]) : lane));
  return joinHalves(joined, join);
}

/** Only `fadd` and `fmul` have a starting value, and an order that matters. */
const reduce: Translation = ({ graph, call, args }) => {
  const { flags } = call;
  const join = (one: Node, other: Node): Node => graph.binary(joinerOf(call)!, one, other, flags);
  const lanes = graph.lanes(args.at(-1)!);
  if (args.length === 1) return joinHalves(lanes, join);
  return flags & Flag.reassoc ? join(args[0], joinHalves(lanes, join)) : lanes.reduce(join, args[0]);
};

/** A constant power, by repeated squaring. */
const integerPower: Translation = ({ graph, call, type, args: [base, { signedConstant: exponent }] }) => {
  if (exponent === undefined) throw new UnsupportedError("llvm.powi with a power that is not constant", call);
  let [result, square] = [graph.float(type, 1), base];
  for (let rest = magnitude(exponent); rest > 0n; rest >>= 1n) {
    if (rest & 1n) result = graph.binary("fmul", result, square, call.flags);
    square = graph.binary("fmul", square, square, call.flags);
  }
  return exponent < 0n ? graph.binary("fdiv", graph.float(type, 1), result, call.flags) : result;
};

const table: Readonly<Record<string, Translation>> = {
  "smin smax umin umax ctpop bswap bitreverse": sameOperation(),
  "fabs sqrt fma copysign minnum maxnum minimum maximum floor ceil rint round sin cos tanh exp2 log2":
    sameOperation(),
  abs: sameOperation(undefined, 1),
  // The index says whether the value is known not to be zero.
  ctlz: ({ graph, type, args }) => graph.node("ctlz", type, [args[0]], { index: Number(args[1].constant) }),
  trunc: sameOperation("ftrunc"),
  "nearbyint roundeven": sameOperation("rint"),
  minimumnum: sameOperation("minnum"),
  maximumnum: sameOperation("maxnum"),
  fmuladd: sameOperation("fma"),
  powi: integerPower,
  "lrint llrint lround llround": ({ graph, name, type, args }) =>
    graph.cast("fptosi", graph.unary(name.replace(/^l+/, ""), args[0]), type),
  cttz: ({ graph, args: [value] }) =>
    graph.unary("ctpop", graph.binary("and", graph.not(value), graph.binary("add", value, -1))),
  "fshl fshr": funnelShift,
  ["uadd usub umul sadd ssub smul".replaceAll(/\w+/g, "$&.with.overflow")]: withOverflow,
  "uadd.sat usub.sat sadd.sat ssub.sat": saturating,
  "ushl.sat sshl.sat": saturatingShift,
  "fptosi.sat fptoui.sat": saturatingConversion,
  "scmp ucmp": ({ graph, name, type, args: [left, right] }) =>
    graph.select(
      graph.compare(`${name[0]}lt`, left, right),
      graph.constant(type, -1),
      graph.cast("zext", graph.compare(`${name[0]}gt`, left, right), type),
    ),
  "is.fpclass": testFloatClass,
  ptrmask: ({ graph, args: [pointer, mask] }) => graph.binary("and", pointer, mask),
  "vector.extract": ({ graph, type, args: [whole, start] }) =>
    graph.build(type, graph.lanes(whole).slice(Number(start.constant)).slice(0, type.lanes)),
  "vector.insert": ({ graph, type, args: [whole, part, start] }) =>
    graph.build(
      type,
      graph.lanes(whole).toSpliced(Number(start.constant), part.type.lanes, ...graph.lanes(part)),
    ),
  "vector.reverse": ({ graph, type, args }) => graph.build(type, graph.lanes(args[0]).reverse()),

  "arithmetic.fence": sameOperation("freeze"),
  "is.constant": ({ graph, args }) => graph.constant(i1, Number(args[0].op === "constant")),
  objectsize: ({ graph, type, args }) => graph.constant(type, args[1].is(1n) ? 0 : -1),
  "invariant.start": ({ graph, type }) => graph.undef(type),
};

const translations = new Map<string, Translation>(
  Object.entries(table).flatMap(([names, translation]) =>
    names.split(" ").map((name) => [`llvm.${name}`, translation] as const),
  ),
);

/** The graph has no place for these marks and hints. */
const dropped = /^llvm\.(lifetime\.|dbg\.|prefetch|fake\.use)/;

/** The call's pieces, or undefined if the intrinsic is none of these. */
export function translateIntrinsic(
  call: CallInstruction,
  intrinsic: string,
  builder: BlockBuilder,
): Node[] | undefined {
  if (withoutCode.has(intrinsic) || dropped.test(intrinsic)) return [];
  if (identities.has(intrinsic)) return builder.piecesOf(call.operand(0));
  if (isTransfer(call)) return translateBlockMove(call, builder);
  const translation = joinerOf(call) ? reduce : translations.get(intrinsic);
  if (!translation) return undefined;
  requireNativeFloats(call);
  const args = call.args.map((argument) => builder.nodeOf(argument));
  const [type] = builder.state.pieceTypes(call.type);
  return [
    translation({ graph: builder.graph, builder, call, name: intrinsic.slice("llvm.".length), args, type }),
  ].flat();
}
