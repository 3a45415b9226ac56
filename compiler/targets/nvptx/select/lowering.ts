// What NVPTX does about the operations that it has no instruction for.
import {
  alignedAccessRules,
  expandBitReverse,
  expandFunnel,
  unrollIfNeeded,
} from "../../../codegen/graph/legalise/operations.ts";
import { pair } from "../../../codegen/graph/legalise/parts.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import type { Rule, RuleTable } from "../../../codegen/graph/rules.ts";
import { i1, i16, i32, i64 } from "../../../codegen/graph/value-type.ts";
import { ptx } from "../machine/opcodes.ts";
import { floatLowering, floatUnrolling } from "./float-lowering.ts";
import { ifMissing, type Nvptx } from "./legality.ts";
import { permute, unpack } from "./packs.ts";

export const unrolling: RuleTable<Nvptx> = {
  "add sub mul sdiv udiv srem urem shl lshr ashr smin smax umin umax abs ctpop ctlz bswap bitreverse":
    unrollIfNeeded,
  ...floatUnrolling,
};

/** Bits are counted in 32 or 64 bits, and the count is 32 bits. */
const inWord: Rule<Nvptx> = ({ op, type, index: isNonZero, operands: [value] }, { graph }) => {
  if (type === i64)
    return graph.cast(
      "zext",
      ptx(graph, i32, `${op === "ctpop" ? "popc" : "clz"}.b64 \t$d0, $0;`, [value], { value: 0xffff_ff80n }),
      i64,
    );
  if (type !== i16) return undefined;
  if (isNonZero)
    return graph.cast(
      "trunc",
      graph.unary(op, graph.binary("shl", graph.cast("anyext", value, i32), 16)),
      i16,
    );
  const count = graph.unary(op, graph.cast("zext", value, i32));
  return graph.cast("trunc", op === "ctlz" ? graph.binary("add", count, -16) : count, i16);
};

const swapBytes: Rule<Nvptx> = ({ type, operands: [value] }, { graph }) => {
  const swapped = (word: Node, selector: number): Node =>
    permute(graph, word, graph.constant(i32, 0), selector);
  if (type === i16) return graph.cast("trunc", swapped(graph.cast("anyext", value, i32), 0x7701), i16);
  if (type !== i64)
    return graph.bitcast(swapped(graph.bitcast(value, i32), type === i32 ? 0x0123 : 0x2301), type);
  const [low, high] = unpack(graph, value, i32).map((word) => swapped(word, 0x0123));
  return pair(graph, high, low);
};

/** A 64-bit funnel shift by a constant is two of 32 bits, over three of the four words. */
const lowerFunnel: Rule<Nvptx> = ({ op, type, operands: [high, low, amount] }, { graph, target }) => {
  const count = amount.constant;
  if (!target.hasOperation(op, type) || (type === i64 && count === undefined))
    return expandFunnel(graph, op, high, low, amount);
  if (type !== i64) return undefined;
  const words = [...unpack(graph, low, i32), ...unpack(graph, high, i32)];
  const first = (op === "fshl") === (count! & 63n) < 32n ? 1 : 0;
  const [lower, upper] = [first, first + 1].map((at) =>
    graph.node(op, i32, [words[at + 1], words[at], graph.constant(i32, count! & 31n)]),
  );
  return pair(graph, lower, upper);
};

const selectPredicates: Rule<Nvptx> = ({ type, operands: [condition, whenTrue, whenFalse] }, { graph }) => {
  if (type !== i1) return undefined;
  if (whenTrue.op !== "trunc" || whenFalse.op !== "trunc")
    return graph.binary(
      "or",
      graph.binary("and", condition, whenTrue),
      graph.binary("and", graph.not(condition), whenFalse),
    );
  const [one, other] = [whenTrue.operands[0], whenFalse.operands[0]];
  const narrower = one.type.bits <= other.type.bits ? one.type : other.type;
  return graph.cast(
    "trunc",
    graph.select(condition, graph.resize(one, narrower), graph.resize(other, narrower)),
    i1,
  );
};

const operations: RuleTable<Nvptx> = {
  "ctpop ctlz": inWord,
  bswap: swapBytes,
  bitreverse: ifMissing(({ operands }, { graph }) => expandBitReverse(graph, operands[0])),
  "fshl fshr": lowerFunnel,
  select: selectPredicates,
  sextInPlace: ({ type, index, operands: [value] }, { graph }) =>
    ![8, 16, 32].includes(index) &&
    (index === 1
      ? graph.negate(graph.binary("and", value, 1))
      : graph.binary("ashr", graph.binary("shl", value, type.bits - index), type.bits - index)),
};

export const lowering: readonly RuleTable<Nvptx>[] = [alignedAccessRules, operations, floatLowering];
