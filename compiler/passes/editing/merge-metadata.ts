// The metadata for one instruction that stands for two.
import { constantInt, type ConstantInt } from "../../ir/constants.ts";
import type { Context } from "../../ir/context.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { metadataNode, type MetadataNode } from "../../ir/metadata.ts";

type Merge = (a: MetadataNode, b: MetadataNode, context: Context) => MetadataNode | undefined;

const either: Merge = (a) => a;
const smaller: Merge = (a, b) => (a.integerAt(0)! < b.integerAt(0)! ? a : b);

const sharedMembers: Merge = (a, b, context) =>
  metadataNode(
    context,
    a.operands.filter((member) => b.operands.includes(member)),
  );

/** A node with no operands is a group itself. */
const sharedGroups: Merge = (a, b, context) => {
  const [own, other] = [a, b].map((node) => (node.operands.length > 0 ? node.operands : [node]));
  const shared = own.filter((group) => other.includes(group));
  return shared.length > 1 ? metadataNode(context, shared) : (shared.at(0) as MetadataNode | undefined);
};

/** All the scopes of those domains in which both have some. */
const scopesOfSharedDomains: Merge = (a, b, context) => {
  const [own, other] = [a, b].map((list) => list.operands as MetadataNode[]);
  const isShared = (scope: MetadataNode): boolean =>
    [own, other].every((list) => list.some((peer) => peer.nodeAt(1) === scope.nodeAt(1)));
  const scopes = [...new Set([...other, ...own])].filter(isShared);
  return scopes.length > 0 ? metadataNode(context, scopes) : undefined;
};

const coarserAccuracy: Merge = (a, b) => {
  const [own, other] = [a.constantAt(0), b.constantAt(0)];
  return own?.kind === "float" && other?.kind === "float" && own.bits < other.bits ? a : b;
};

/** An access tag for the nearest type that both accessed types descend from. */
const commonAccessTag: Merge = (a, b, context) => {
  const ancestry = (tag: MetadataNode): Set<MetadataNode> => {
    const types = new Set<MetadataNode>();
    for (let type = tag.nodeAt(1); type?.stringAt(0) !== undefined && !types.has(type); type = type.nodeAt(1))
      types.add(type);
    return types;
  };
  const others = ancestry(b);
  const common = [...ancestry(a)].find((type) => others.has(type));
  return common?.nodeAt(1) && metadataNode(context, [common, common, constantInt(context.i64, 0)]);
};

/** The signed, half-open intervals of a range list. One that wraps ends past the largest value. */
function intervalsOf(list: MetadataNode): [bigint, bigint][] {
  const bounds = list.operands.map((_, index) => list.constantAt(index) as ConstantInt);
  return Array.from({ length: bounds.length / 2 }, (_, pair) => {
    const [{ signedValue, value, type }, upper] = bounds.slice(2 * pair);
    return [signedValue, signedValue + BigInt.asUintN(type.bits, upper.value - value)];
  });
}

const unionOfRanges: Merge = (a, b, context) => {
  const { type } = a.constantAt(0) as ConstantInt;
  const turn = 1n << BigInt(type.bits);
  const union: [bigint, bigint][] = [];
  for (const interval of [...intervalsOf(a), ...intervalsOf(b)].sort(([x], [y]) => Number(x - y))) {
    const last = union.at(-1);
    if (!last || last[1] < interval[0]) union.push(interval);
    else if (last[1] < interval[1]) last[1] = interval[1];
  }
  const last = union[union.length - 1];
  while (union.length > 1 && union[0][0] + turn <= last[1]) {
    const end = union.shift()![1] + turn;
    if (last[1] < end) last[1] = end;
  }
  return last[1] - last[0] >= turn
    ? undefined
    : metadataNode(
        context,
        union.flat().map((bound) => constantInt(type, bound)),
      );
};

const summedCounts: Merge = (a, b, context) => {
  const [own, other] = [a, b].map((node) =>
    node.stringAt(0) === "branch_weights" && node.operands.length === 2 ? node.integerAt(1) : undefined,
  );
  return own === undefined || other === undefined
    ? undefined
    : metadataNode(context, ["branch_weights", constantInt(context.i64, own + other)]);
};

/** How two different nodes of a kind merge. A kind that is not listed is dropped. */
const merges: Readonly<Record<string, Merge | undefined>> = {
  tbaa: commonAccessTag,
  "alias.scope": scopesOfSharedDomains,
  noalias: sharedMembers,
  "llvm.mem.parallel_loop_access": sharedMembers,
  "llvm.access.group": sharedGroups,
  range: unionOfRanges,
  fpmath: coarserAccuracy,
  align: smaller,
  dereferenceable: smaller,
  dereferenceable_or_null: smaller,
  "invariant.load": either,
  nonnull: either,
  noundef: either,
  nontemporal: either,
  nosanitize: either,
  "noalias.addrspace": () => undefined,
  captures: () => undefined,
  mmra: () => undefined,
  callee_type: (a, b, context) => metadataNode(context, [...new Set([...a.operands, ...b.operands])]),
};

/** Notes about where a call came from, of which one is as good as the other. */
const profileKinds = new Set(["memprof", "callsite", "llvm.preserve.access.index", "DIAssignID"]);
/** Their violation makes the result poison, so unless that is undefined behaviour they must hold of both. */
const poisonKinds = new Set(["range", "nonnull", "align"]);
const neverSettled = new Set(["fpmath", "nontemporal", "nosanitize", "mmra", "captures"]);

function mergedNode(
  kind: string,
  kept: Instruction,
  other: Instruction,
  moves: boolean,
): MetadataNode | undefined {
  const [a, b] = [kept.getMetadata(kind), other.getMetadata(kind)];
  if (profileKinds.has(kind)) return a ?? b;
  if (kind === "invariant.group") return b ?? a;
  if (kind === "prof" && (!a || !b || !moves)) return moves ? (a ?? b) : a;
  if (kind === "prof")
    return kept.kind === "call" ? summedCounts(a!, b!, kept.context) : a === b ? a : undefined;
  const merge = merges[kind];
  if (!merge) return undefined;
  const isSettled =
    !moves && !neverSettled.has(kind) && (!poisonKinds.has(kind) || kept.getMetadata("noundef"));
  return isSettled || a === b ? a : a && b && merge(a, b, kept.context);
}

/** `moves` says that `kept` will run where only `other` did. If it stays in place, what it promised still holds. */
export function mergeMetadata(kept: Instruction, other: Instruction, moves: boolean): void {
  const kinds = new Set([...kept.attachments, ...other.attachments].map(({ kind }) => kind));
  const merged = [...kinds].map((kind) => [kind, mergedNode(kind, kept, other, moves)] as const);
  for (const [kind, node] of merged) kept.setMetadata(kind, node);
}
