// Pointers: addresses, their casts and differences, comparisons of them, and loads through them.
import { dereferenceableBytes } from "../../../analysis/dereferenceable.ts";
import { isCall } from "../../../analysis/effects.ts";
import { foldCast } from "../../../analysis/folding/casts.ts";
import { foldLoad } from "../../../analysis/folding/loads.ts";
import {
  asAddress,
  offsetOf,
  stripConstantOffsets,
  stripPointerCasts,
  underlyingObject,
  type Offset,
} from "../../../analysis/pointers.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { inEveryLane, isLiteralValue, pattern } from "../../../analysis/values/pattern.ts";
import { isEquality, isSigned, withSign } from "../../../analysis/values/predicates.ts";
import { widthOf } from "../../../analysis/values/query.ts";
import { choicesOf } from "../../../analysis/values/sources.ts";
import type { Term } from "../../../analysis/values/term.ts";
import { constantInt, poison } from "../../../ir/constants.ts";
import { compareIntegers } from "../../../ir/fold/comparisons.ts";
import type { IntegerPredicate } from "../../../ir/opcodes.ts";
import { addressSpaceOf, isScalable, scalarBits, scalarType } from "../../../ir/types.ts";
import { isConstant, isGlobal, isInstruction, type Value } from "../../../ir/value.ts";
import { compare } from "../imagine.ts";
import { decide, derive, rule, type Rule, type Scope } from "../rule.ts";

const isPointerWide = (integer: Value, pointer: Value, scope: Scope): boolean =>
  scalarBits(integer.type) === widthOf(pointer.type, scope);

/** The size of what the first index steps over. */
function strideOf({ origin }: Term, scope: Scope): number | undefined {
  return origin?.kind === "getelementptr" && !isScalable(origin.sourceType)
    ? scope.layout.allocSize(origin.sourceType)
    : undefined;
}

const distance = pattern("sub(ptrtoint(to), ptrtoint(from))");
const scaledDown = pattern("r@ashr|sdiv(x, C)");

/** The address whose distance from the base, in elements, is the index. */
function targetOfDistance(from: Value, index: Value, term: Term, scope: Scope): Value | undefined {
  const { r, x = index, C } = scaledDown(index) ?? {};
  const divisor = !C ? 1 : r?.kind === "ashr" ? 2 ** Number(C.value) : Number(C.value);
  const to =
    divisor === strideOf(term, scope) && isPointerWide(index, from, scope)
      ? distance(x, { from })?.to
      : undefined;
  return to && underlyingObject(to) === underlyingObject(from) ? to : undefined;
}

function offsetAddedBy({ origin, operands: [pointer, ...indices] }: Term, scope: Scope): Offset | undefined {
  return origin?.kind === "getelementptr"
    ? offsetOf({ sourceType: origin.sourceType, flags: 0, pointer, indices }, scope.layout)
    : undefined;
}

const cancelling = pattern("sub(C, ptrtoint(p))", "xor(ptrtoint(p), C)");

/** An address that subtracts its own base is a plain number. Zero is left out, as null would lose the provenance. */
function numericAddress(pointer: Value, term: Term, scope: Scope): Value | undefined {
  const index = term.operands[term.operands.length - 1];
  const added = index.kind === "sub" || index.kind === "xor" ? offsetAddedBy(term, scope) : undefined;
  if (
    added?.constant !== 0n ||
    added.scales.size !== 1 ||
    added.scales.get(index) !== 1n ||
    pointer.type.kind !== "pointer" ||
    index.type !== scope.layout.indexType(pointer.type)
  )
    return undefined;
  const { base, offset } = stripConstantOffsets(pointer, scope.layout, true);
  const start = cancelling(index, { p: base })?.C.signedValue;
  const isUsable =
    start !== undefined && start === (index.kind === "xor" ? -1n : 0n) && offset + start !== 0n;
  return isUsable
    ? foldCast("inttoptr", constantInt(index.type, offset + start), term.type, scope.layout)
    : undefined;
}

const isByValue = (value: Value): boolean => value.kind === "argument" && value.attributes.has("byval");
const hasOwnStorage = (value: Value): boolean => value.kind === "alloca" || isByValue(value);
const isFreshAllocation = (value: Value): boolean =>
  isCall(value) && value.attributesOfResult().has("noalias");

/** Whether an object lives for the whole call, and so cannot be where an allocation made during it is. */
function isNeverOnHeap(object: Value): boolean {
  if (object.kind === "alloca") return object.isStatic;
  if (!isGlobal(object)) return isByValue(object);
  return (
    (object.hasLocalLinkage || object.visibility !== "default" || object.unnamedAddress === "unnamed_addr") &&
    !object.threadLocal
  );
}

const objectLimit = 32;

/** The objects that a pointer may be into. Past the limit, a choice among them counts as an object itself. */
function objectsOf(pointer: Value): Value[] {
  const seen = new Set([underlyingObject(pointer)]);
  const objects: Value[] = [];
  for (const object of seen) {
    const isFollowed = isInstruction(object) && seen.size + object.operandCount <= objectLimit;
    const inputs = isFollowed ? choicesOf(object) : undefined;
    if (!inputs) objects.push(object);
    for (const input of inputs ?? []) seen.add(underlyingObject(input));
  }
  return objects;
}

function areApart(x: Value, y: Value, scope: Scope): boolean {
  const [a, b] = [x, y].map((pointer) => stripConstantOffsets(stripPointerCasts(pointer), scope.layout));
  if (a.base === b.base) return false;
  if (hasOwnStorage(a.base) && (hasOwnStorage(b.base) || b.base.kind === "variable")) {
    const [first, second] = [a, b].map(({ base }) => dereferenceableBytes(base, scope.layout));
    const gap = a.offset - b.offset;
    if (first > 0 && second > 0 && (gap >= 0n ? gap < first : -gap < second)) return true;
  }
  return objectsOf(a.base).every(isFreshAllocation) && objectsOf(b.base).every(isNeverOnHeap);
}

function comparePointers(x: Value, y: Value, predicate: IntegerPredicate, scope: Scope): boolean | undefined {
  if (scalarType(x.type).kind !== "pointer" || isSigned(predicate)) return undefined;
  const [a, b] = [x, y].map((pointer) => stripConstantOffsets(pointer, scope.layout, !isEquality(predicate)));
  const type = x.context.integer(scope.layout.indexBits(addressSpaceOf(x.type)));
  if (a.base === b.base)
    return compareIntegers(
      withSign(predicate, true),
      constantInt(type, a.offset),
      constantInt(type, b.offset),
    );
  return isEquality(predicate) && areApart(x, y, scope) ? predicate === "ne" : undefined;
}

function addsNothing(term: Term, scope: Scope): boolean {
  if (term.operands.slice(1).every((index) => isLiteralValue(index, "0"))) return true;
  return term.operands.length === 2 && strideOf(term, scope) === 0;
}

function keepsAddress(pointer: Value, mask: Value, scope: Scope): boolean {
  const possible = isConstant(mask) ? knownBitsOf(pointer, scope).greatest : -1n;
  return inEveryLane([mask], (kept) => BigInt.asUintN(kept.type.bits, possible & ~kept.value) === 0n);
}

const relativeEntry = pattern(
  "trunc(sub(ptrtoint(target), ptrtoint(table)))",
  "sub(ptrtoint(target), ptrtoint(table))",
);

/** The pointer that a constant table holds as a 32-bit distance from the table. */
function loadRelative(table: Value, offset: bigint, scope: Scope): Value | undefined {
  if (!isConstant(table) || offset % 4n !== 0n) return undefined;
  const entry = foldLoad(table, table.context.i32, scope.layout, offset);
  const parts = entry && relativeEntry(entry);
  if (!parts) return undefined;
  const [a, b] = [table, parts.table].map((pointer) => stripConstantOffsets(pointer, scope.layout));
  return a.base === b.base && a.offset === b.offset ? parts.target : undefined;
}

export const addressRules: readonly Rule[] = [
  rule("getelementptr(p) -> p", (_, scope, term) => addsNothing(term, scope)),
  derive("getelementptr()", "poison from any operand", (_, __, { operands, type }) =>
    operands.some((operand) => operand.kind === "poison") ? poison(type) : undefined,
  ),
  rule("getelementptr(undef) -> undef"),
  derive("getelementptr(p, index)", "the end of a distance", ({ p, index }, scope, term) =>
    term.operands.length === 2 ? targetOfDistance(p, index, term, scope) : undefined,
  ),

  derive("getelementptr(p, _)", "a number", ({ p }, scope, term) => numericAddress(p, term, scope)),

  rule("inttoptr(i@ptrtoint(p)) -> p", ({ i, p }, scope) => scalarBits(i.type) >= widthOf(p.type, scope)),
  rule("ptrtoint(p@inttoptr(i)) -> i", ({ i, p }, scope) => scalarBits(i.type) <= widthOf(p.type, scope)),
  rule("addrspacecast(addrspacecast(p)) -> p"),
  rule(
    "ptrtoint(address@getelementptr(p, sub(x, ptrtoint(p)))) -> x",
    ({ address, p, x }, scope) =>
      asAddress(address)?.sourceType === p.context.i8 && x.type === scope.layout.indexType(p.type),
  ),
  derive(
    "sub(ptrtoint(p), ptrtoint(q))",
    "the distance between offsets from one base",
    ({ p, q }, scope, { type }) => {
      const [a, b] = [p, q].map((pointer) => stripConstantOffsets(pointer, scope.layout, true));
      return a.base === b.base ? constantInt(type, a.offset - b.offset) : undefined;
    },
  ),

  decide("icmp(x, y)", "offsets from one base, or separate objects", ({ x, y }, scope, predicate) =>
    comparePointers(x, y, predicate, scope),
  ),
  derive("icmp(i@ptrtoint(p), y)", "the pointers", ({ i, p, y }, scope, { predicate }) => {
    const uncast = y.kind === "ptrtoint" ? y.value : undefined;
    const other = isConstant(y) ? foldCast("inttoptr", y, p.type, scope.layout) : uncast;
    return other?.type === p.type && isPointerWide(i, p, scope)
      ? compare(scope, predicate as IntegerPredicate, p, other)
      : undefined;
  }),

  rule("ptrmask(poison, _) -> poison"),
  rule("ptrmask(_, poison) -> poison"),
  rule("ptrmask(0|undef, _) -> 0"),
  rule("ptrmask(p, ptrtoint(p)) -> p"),
  rule("ptrmask(p, -1|undef) -> p"),
  rule("ptrmask(p, mask) -> p", ({ p, mask }, scope) => keepsAddress(p, mask, scope)),
  derive("load(p)", "the contents of a constant", ({ p }, scope, { origin, type }) =>
    origin?.kind === "load" && !origin.volatile ? foldLoad(p, type, scope.layout) : undefined,
  ),
  derive("load.relative(table, C)", "the entry's target", ({ table, C }, scope) =>
    loadRelative(table, C.signedValue, scope),
  ),
];
