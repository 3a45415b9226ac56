// Rules for the vectors that one register holds. Bytes move in and out with `prmt`, and wider lanes with `mov`.
import { isConstantNode } from "../../../codegen/graph/fold.ts";
import type { Graph } from "../../../codegen/graph/graph.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import type { Rule, RuleTable } from "../../../codegen/graph/rules.ts";
import { f32, i1, i8, i32, noValue, type ValueType } from "../../../codegen/graph/value-type.ts";
import { ptx } from "../machine/opcodes.ts";
import { floatComparison } from "./floats.ts";
import type { Nvptx } from "./legality.ts";

/** Each nibble of the selector picks a byte of the result from `low` (0 to 3) or `high`. With 8 added it copies that byte's sign. */
export function permute(graph: Graph, low: Node, high: Node, selector: Node | number): Node {
  const node = typeof selector === "number" ? graph.constant(i32, selector) : selector;
  const nibbles =
    node.op === "constant" ? [0n, 1n, 2n, 3n].map((at) => (node.constant! >> (4n * at)) & 15n) : [];
  const byteOf = (nibble: bigint): bigint | undefined => {
    const word = (nibble & 4n ? high : low).constant;
    const byte = word === undefined ? undefined : (word >> (8n * (nibble & 3n))) & 0xffn;
    return byte === undefined || nibble < 8n ? byte : (byte >> 7n) * 0xffn;
  };
  const bytes = nibbles.map(byteOf);
  const mask = (value: (byte: bigint | undefined) => bigint): bigint =>
    bytes.reduce<bigint>((all, byte, at) => all | (value(byte) << BigInt(8 * at)), 0n);
  if (bytes.length > 0 && !bytes.includes(undefined))
    return graph.constant(
      i32,
      mask((byte) => byte!),
    );
  return graph.node("prmt", i32, [low, high, node], { value: mask((byte) => (byte === 0n ? 0xffn : 0n)) });
}

/** The two halves of a register. */
export function unpack(graph: Graph, value: Node, half: ValueType): Node[] {
  if (value.op === "constant")
    return [0, half.bits].map((shift) => graph.constant(half, value.constant! >> BigInt(shift)));
  return graph.withResults("machine", [half, half], [value], {
    text: `mov.b${2 * half.bits} \t{$d0, $d1}, $0;`,
  });
}

const asWord = (graph: Graph, value: Node): Node =>
  value.type.isVector ? graph.bitcast(value, i32) : graph.cast("anyext", value, i32);
const isBytes = ({ type }: Node): boolean => type.isVector && type.element === i8;

const extractByte: Rule<Nvptx> = ({ type, index, operands: [vector] }, { graph }) =>
  isBytes(vector) &&
  graph.cast("trunc", permute(graph, asWord(graph, vector), graph.constant(i32, 0), 0x7770 + index), type);

/** The vector and lane that a byte was taken from, before or after `extractByte`. */
function sourceOfByte(lane: Node): [word: Node, index: number] | undefined {
  if (lane.op === "lane") return isBytes(lane.operands[0]) ? [lane.operands[0], lane.index] : undefined;
  const [permuted] = lane.operands;
  const selector = lane.op === "trunc" && permuted.op === "prmt" ? permuted.operands[2].constant : undefined;
  return selector !== undefined && (selector & 15n) < 4n
    ? [permuted.operands[0], Number(selector & 3n)]
    : undefined;
}

function buildBytes(graph: Graph, lanes: readonly Node[]): Node {
  const sources = lanes.map(sourceOfByte);
  const words = [...new Set(sources.flatMap((source) => (source ? [source[0]] : [])))];
  const others = lanes.flatMap((lane, at) => (sources[at] || lane.op === "undef" ? [] : [at]));
  const word = (value: Node | undefined): Node =>
    value ? graph.bitcast(value, i32) : graph.constant(i32, 0);
  if (others.length === 0 && words.length <= 2) {
    const selector = sources.reduce(
      (all, source, at) => all + (source ? 4 * words.indexOf(source[0]) + source[1] : 0) * 16 ** at,
      0,
    );
    return permute(graph, word(words[0]), words[1] ? word(words[1]) : graph.undef(i32), selector);
  }
  if (others.length === 1 && words.length === 1 && sources.every((source, at) => !source || source[1] === at))
    return ptx(graph, i32, `bfi.b32 \t$d0, $i0, $1, ${8 * others[0]}, 8;`, [
      asWord(graph, lanes[others[0]]),
      word(words[0]),
    ]);
  const join = (low: Node, high: Node): Node =>
    permute(
      graph,
      ...([low, high].map((lane) => (lane.op === "undef" ? word(undefined) : asWord(graph, lane))) as [
        Node,
        Node,
      ]),
      0x3340,
    );
  return permute(graph, join(lanes[0], lanes[1]), join(lanes[2], lanes[3]), 0x5410);
}

const lowerBuild: Rule<Nvptx> = (node, { graph }) => {
  const { type, operands } = node;
  if (isConstantNode(node) && type.bits === 32) {
    const laneBits = type.element.bits;
    return graph.bitcast(
      graph.constant(
        i32,
        operands.reduceRight(
          (all, lane) => (all << BigInt(laneBits)) | BigInt.asUintN(laneBits, lane.constant ?? 0n),
          0n,
        ),
      ),
      type,
    );
  }
  return isBytes(node) && graph.bitcast(buildBytes(graph, operands), type);
};

export const packLowering: RuleTable<Nvptx> = { lane: extractByte, build: lowerBuild };

/** One comparison gives both lanes' predicates. */
const comparePack: Rule<Nvptx> = (node, { graph, target }) => {
  const { type } = node.operands[0];
  if (!type.isVector || !target.hasOperation("fcmp", type)) return undefined;
  const text = `${floatComparison(node, target)} \t$d0|$d1, $0, $1;`;
  return graph.build(node.type, graph.withResults("machine", [i1, i1], node.operands, { text }));
};

const isPair = ({ type }: Node): boolean => type.lanes === 2 && (type.bits === 32 || type.element === f32);

/** A load of packs that are only taken apart loads the lanes instead. */
const loadLanes: Rule<Nvptx> = ({ index, operands: [pack] }, { graph, target, phase }) => {
  const load = pack.op === "result" ? pack.operands[0] : pack;
  if (phase !== "lowered" || load.op !== "load" || !isPair(pack)) return undefined;
  const packs = load === pack ? [pack] : [...load.users];
  const { element, lanes } = load.access.type;
  const isOnlyUnpacked = packs.every(({ users }) => [...users].every(({ op }) => op === "lane"));
  if (
    !isOnlyUnpacked ||
    load.access.align < load.access.type.bytes ||
    !target.canAccess(element, lanes, load.access)
  )
    return undefined;
  graph.moveTo(load);
  const results = graph.withResults(
    "load",
    Array<ValueType>(lanes).fill(element),
    [load.operands[0]],
    load.details,
  );
  graph.roots.delete(load);
  const firstOf = (part: Node): number => (part === load ? 0 : 2 * part.index);
  for (const other of packs)
    if (other !== pack)
      graph.replace(other, graph.build(pack.type, results.slice(firstOf(other), firstOf(other) + 2)));
  graph.replace(pack, graph.build(pack.type, results.slice(firstOf(pack), firstOf(pack) + 2)));
  return results[firstOf(pack) + index];
};

const withoutBitcast = (lane: Node): Node => (lane.op === "bitcast" ? lane.operands[0] : lane);
const isNarrowedPair = ({ operands }: Node): boolean =>
  operands
    .map(withoutBitcast)
    .every((lane) => lane.op === "fptrunc" || (lane.op === "trunc" && lane.operands[0].type === i32));

/** A store of packs that were only just put together stores the lanes instead. */
const storeLanes: Rule<Nvptx> = (
  { access, details, operands: [pointer, ...packs] },
  { graph, target, phase },
) => {
  const isFresh = (pack: Node): boolean =>
    pack.op === "build" &&
    isPair(pack) &&
    pack.hasOneUse &&
    !isNarrowedPair(pack) &&
    !(isConstantNode(pack) && pack.type.bits === 32);
  if (phase !== "lowered" || !packs.every(isFresh) || access.align < access.type.bytes) return undefined;
  const lanes = packs.flatMap((pack) => pack.operands);
  return (
    target.canAccess(lanes[0].type, lanes.length, access) &&
    graph.node("store", noValue, [pointer, ...lanes], details)
  );
};

/** Two halves of words are joined with one `prmt`. */
const joinTruncated: Rule<Nvptx> = ({ type, operands }, { graph, phase }) => {
  const halves = operands.map(withoutBitcast);
  if (
    phase !== "lowered" ||
    type.bits !== 32 ||
    type.lanes !== 2 ||
    !halves.every((half) => half.op === "trunc" && half.hasOneUse && half.operands[0].type === i32)
  )
    return undefined;
  const words = halves.map(({ operands: [word] }) => word);
  const isUpper = words.map((word) => word.op === "lshr" && word.operands[1].is(16n));
  const [low, high] = words.map((word, at) => (isUpper[at] ? word.operands[0] : word));
  return graph.bitcast(
    permute(graph, low, high, 0x5410 + (isUpper[0] ? 0x22 : 0) + (isUpper[1] ? 0x2200 : 0)),
    type,
  );
};

/** A byte's sign is spread by the same `prmt` that takes it out. */
const signExtendByte: Rule<Nvptx> = ({ type, index: bits, operands: [value] }, { graph }) => {
  const word = value.op === "trunc" ? value.operands[0] : value;
  const selector =
    word.op === "prmt" && bits === 8 && type.bits <= 32 ? word.operands[2].constant : undefined;
  if (selector === undefined) return undefined;
  const byte = Number(selector & 15n);
  if (byte === 0) return graph.extendInPlace(graph.cast("trunc", word.operands[0], type), 8, "sext");
  return graph.cast(
    "trunc",
    permute(graph, word.operands[0], word.operands[1], byte + (byte | 8) * 0x1110),
    type,
  );
};

/** Bytes that `prmt` takes out are chosen between as words. */
const selectBytes: Rule<Nvptx> = ({ type, operands: [choice] }, { graph }) => {
  const [condition, ...bytes] = choice.operands;
  const isByte = ({ op, operands }: Node): boolean => op === "trunc" && operands[0].op === "prmt";
  return (
    type === i32 &&
    choice.op === "select" &&
    choice.hasOneUse &&
    bytes.every(isByte) &&
    graph.select(condition, bytes[0].operands[0], bytes[1].operands[0])
  );
};

export const packCombines: RuleTable<Nvptx> = {
  anyext: selectBytes,
  fcmp: comparePack,
  lane: loadLanes,
  store: storeLanes,
  build: joinTruncated,
  sextInPlace: signExtendByte,
};
