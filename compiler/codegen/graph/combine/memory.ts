// Rules that make a load or store do the extension, truncation or bit cast next to it.
import { isPowerOfTwo, lowMask } from "../../../analysis/values/integers.ts";
import { bitLength } from "../../../ir/float.ts";
import type { Graph } from "../graph.ts";
import { isSimpleAccess, type Access, type Node } from "../node.ts";
import { isLegalType, type Rule, type RuleContext, type RuleTable } from "../rules.ts";
import { i1, intType, type ValueType } from "../value-type.ts";
import { amountOf } from "./shifts.ts";

const isScalarLoad = (node: Node): boolean => node.op === "load" && node.type.isInteger;
const isByteSized = (bits: number): boolean => bits >= 8 && isPowerOfTwo(BigInt(bits));

/** Another load in the place of this one, which the caller then leaves unused. */
export function reload(graph: Graph, load: Node, type: ValueType, access: Access, offset = 0): Node {
  const { order, origin } = graph;
  graph.moveTo(load);
  const loaded = graph.load(
    type,
    ...graph.part(load.operands[0], access, access.type, offset),
    load.details.effect,
  );
  Object.assign(graph, { order, origin });
  graph.roots.delete(load);
  return loaded;
}

/** LLVM puts a load that only changes type where its user is. */
function placedHere(graph: Graph, load: Node): Node {
  if (load.users.size === 0) load.order = graph.order;
  return load;
}

/** Loads only the bits from `value` that fit the width, from bit `start` on. `value` is a load or a load shifted right. */
function narrowed(
  { graph }: RuleContext,
  value: Node,
  bits: number,
  type: ValueType,
  extension: Access["extension"],
  start = 0,
): Node | undefined {
  const shift = value.op === "lshr" && value.hasOneUse ? amountOf(value) : 0;
  if (shift === undefined) return undefined;
  const load = shift ? value.operands[0] : value;
  const skipped = shift + start;
  if (!isScalarLoad(load) || !load.hasOneUse || !isByteSized(bits) || skipped % bits !== 0) return undefined;
  const { access } = load;
  const changesMemory = bits !== access.type.bits;
  if (
    skipped + bits > access.type.bits ||
    (changesMemory && !isSimpleAccess(access)) ||
    (changesMemory && access.align * 8 < bits)
  )
    return undefined;
  return reload(graph, load, type, { ...access, type: intType(bits), extension }, skipped / 8);
}

const extendLoad: Rule = ({ op, type, operands: [load] }, { graph, target }) => {
  if (!isScalarLoad(load) || type.bits > target.integerWidths.at(-1)!) return undefined;
  const { access } = load;
  // A boolean in memory is 0 or 1.
  if (!isByteSized(access.type.bits) && (access.type !== i1 || op === "sext")) return undefined;
  if (access.extension && access.extension !== "anyext" && op !== "anyext" && op !== access.extension)
    return undefined;
  const isExported = (): boolean => [...load.users].some((user) => user.op === "export");
  if (
    !load.hasOneUse &&
    (access.extension || load.isRoot || isExported() || !target.isTruncationFree(type, load.type))
  )
    return undefined;
  const extension = op === "anyext" ? access.extension : (op as Access["extension"]);
  const extended = reload(graph, load, type, { ...access, extension });
  if (op === "anyext") placedHere(graph, extended);
  if (!load.hasOneUse) graph.replace(load, graph.cast("trunc", extended, load.type));
  return extended;
};

/** Logic with a constant can wait, so that the load does the extension. */
const extendBeforeLogic: Rule = ({ op, type, operands: [logic] }, { graph, target, phase }) => {
  const [load, constant] = logic.operands;
  const fits =
    /^(and|or|xor)$/.test(logic.op) &&
    logic.hasOneUse &&
    constant.op === "constant" &&
    isScalarLoad(load) &&
    load.hasOneUse;
  if (
    !fits ||
    phase !== "built" ||
    !isLegalType(type, target) ||
    !isByteSized(load.access.type.bits) ||
    load.access.extension
  )
    return undefined;
  return graph.binary(logic.op, graph.cast(op, load, type), graph.cast(op, constant, type));
};

const truncateLoad: Rule = ({ type, operands: [value] }, context) => {
  if (!type.isInteger) return undefined;
  const fits =
    isScalarLoad(value) &&
    value.hasOneUse &&
    value.access.type.bits <= type.bits &&
    value.access.type.bits >= 8;
  return fits
    ? reload(context.graph, value, type, value.access)
    : narrowed(context, value, type.bits, type, undefined);
};

/** A load that leaves its upper bits open can fill them for one user, and the others do not mind. */
function settleExtension(
  graph: Graph,
  load: Node,
  bits: number,
  extension: Access["extension"],
): Node | undefined {
  if (
    !isScalarLoad(load) ||
    load.isRoot ||
    load.access.extension !== "anyext" ||
    load.access.type.bits !== bits
  )
    return undefined;
  const settled = reload(graph, load, load.type, { ...load.access, extension });
  graph.replace(load, settled);
  return settled;
}

const maskLoad: Rule = ({ type, operands: [value, mask] }, context) => {
  const bits = bitLength(mask.constant ?? 0n);
  if (mask.constant !== lowMask(bits)) return undefined;
  const load = value.op === "anyext" ? value.operands[0] : value;
  const settled =
    narrowed(context, value, bits, type, "zext") ?? settleExtension(context.graph, load, bits, "zext");
  return settled && context.graph.cast("zext", settled, type);
};

/** A mask of whole bytes further up is a load of those, shifted back. */
const maskMiddleOfLoad: Rule = ({ type, operands: [value, { constant: mask = 0n }] }, context) => {
  const start = bitLength(mask & -mask) - 1;
  const bits = bitLength(mask) - start;
  const isField = start > 0 && mask === lowMask(bits) << BigInt(start);
  const field = isField && narrowed(context, value, bits, type, "zext", start);
  return field && context.graph.binary("shl", field, start);
};

const signExtendLoad: Rule = ({ type, index: bits, operands: [value] }, context) =>
  narrowed(context, value, bits, type, "sext") ?? settleExtension(context.graph, value, bits, "sext");

const shiftLoad: Rule = (node, context) => {
  const [load] = node.operands;
  const count = amountOf(node);
  if (count === undefined || !isScalarLoad(load) || !load.hasOneUse || !isSimpleAccess(load.access))
    return undefined;
  const { access } = load;
  const bits = access.type.bits - count;
  const extension = node.op === "lshr" ? "zext" : "sext";
  if (
    !isByteSized(bits) ||
    count % bits !== 0 ||
    access.align * 8 < bits ||
    (access.extension && access.extension !== extension)
  )
    return undefined;
  return reload(context.graph, load, node.type, { ...access, type: intType(bits), extension }, count / 8);
};

/** Whether memory can be moved as this type in place of another, with no more instructions. */
function isAsCheap(type: ValueType, access: Access, { target, phase }: RuleContext): boolean {
  const isWhole = type.element.bits >= 8 && access.type.element.bits >= 8 && access.align >= type.bytes;
  return isWhole && (isLegalType(type, target) || (phase === "built" && isSimpleAccess(access)));
}

const bitcastLoad: Rule = ({ type, operands: [load] }, context) => {
  if (
    load.op !== "load" ||
    !load.hasOneUse ||
    load.access.extension ||
    !isAsCheap(type, load.access, context)
  )
    return undefined;
  const retyped = reload(context.graph, load, type, { ...load.access, type });
  return load.type.float ? placedHere(context.graph, retyped) : retyped;
};

/** One lane of a vector that is loaded for nothing else. */
const loadLane: Rule = ({ type, index, operands: [load] }, { graph, phase, target }) => {
  if (
    phase !== "built" ||
    !isLegalType(load.type, target) ||
    load.op !== "load" ||
    !load.hasOneUse ||
    !isSimpleAccess(load.access) ||
    !isByteSized(type.bits)
  )
    return undefined;
  return (
    load.access.type.element.bits > 8 &&
    reload(graph, load, type, { ...load.access, type }, index * type.bytes)
  );
};

const simplifyStore: Rule = (node, context) => {
  const { graph, target, phase } = context;
  const {
    access,
    details,
    operands: [pointer, value, more],
  } = node;
  if (more) return undefined;
  if (value.op === "undef" && isSimpleAccess(access)) return value;
  const integer = intType(value.type.bits);
  if (value.op === "constant" && value.type.float && integer.bits >= 32)
    return graph.store(graph.bitcast(value, integer), pointer, { ...access, type: integer }, details.effect);
  const [source] = value.operands;
  if (value.op === "bitcast" && value.type === access.type && isAsCheap(source.type, access, context))
    return graph.store(source, pointer, { ...access, type: source.type }, details.effect);
  if (!value.type.isInteger || !isByteSized(access.type.bits)) return undefined;
  const skipsTruncation =
    value.op === "trunc" &&
    value.hasOneUse &&
    isLegalType(source.type, target) &&
    (phase !== "built" || isLegalType(access.type, target));
  const skipsExtension = /^(z|s|any)ext$/.test(value.op) && source.type.bits >= access.type.bits;
  return (skipsTruncation || skipsExtension) && graph.copy(node, [pointer, source]);
};

export const memoryRules: RuleTable = {
  "zext sext anyext": extendLoad,
  "zext sext": extendBeforeLogic,
  trunc: truncateLoad,
  anyext: ({ type, operands: [narrow] }, context) =>
    narrow.op === "trunc" &&
    narrow.hasOneUse &&
    type.isInteger &&
    narrowed(context, narrow.operands[0], narrow.type.bits, type, "anyext"),
  and: [maskLoad, maskMiddleOfLoad],
  sextInPlace: signExtendLoad,
  "lshr ashr": shiftLoad,
  bitcast: bitcastLoad,
  lane: loadLane,
  store: simplifyStore,
};
