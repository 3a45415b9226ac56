// The conditions that are known to hold at a point, from `llvm.assume` and from branches.
import type { BasicBlock } from "../../ir/basic-block.ts";
import { nullValue } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { Flag, inverseIntegerPredicate, swappedPredicate, type IntegerPredicate } from "../../ir/opcodes.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";
import { edgeDominates } from "../control-flow.ts";
import { alwaysContinues, intrinsicOf, mayHaveSideEffects } from "../effects.ts";
import { pattern } from "./pattern.ts";
import { functionOf, type Query } from "./query.ts";
import { isBoolean } from "./term.ts";

export interface Condition {
  readonly value: Value;
  readonly holds: boolean;
}

/** An integer comparison that is known to be true. */
export interface Relation {
  readonly predicate: IntegerPredicate;
  readonly left: Value;
  readonly right: Value;
  readonly sameSign: boolean;
}

/** These bound the work for one question, whatever the size of the function. */
const useLimit = 48;
const scanLimit = 15;
const partLimit = 24;

export const negation = pattern("not(x)");
export const conjunction = pattern("both(x, y)");
export const disjunction = pattern("either(x, y)");

/** A condition, and those that it is made of and that must hold with it. */
export function partsOf(condition: Condition): Condition[] {
  const parts = [condition];
  for (const { value, holds } of parts) {
    if (parts.length >= partLimit) break;
    const pair = (holds ? conjunction : disjunction)(value);
    if (pair) parts.push({ value: pair.x, holds }, { value: pair.y, holds });
    const inverted = negation(value);
    if (inverted) parts.push({ value: inverted.x, holds: !holds });
  }
  return parts;
}

export function relationOf({ value, holds }: Condition): Relation | undefined {
  if (value.kind !== "icmp") return undefined;
  const predicate = holds ? value.predicate : inverseIntegerPredicate(value.predicate);
  return { predicate, left: value.left, right: value.right, sameSign: value.hasFlag(Flag.samesign) };
}

export function mirrored({ predicate, left, right, sameSign }: Relation): Relation {
  return { predicate: swappedPredicate(predicate), left: right, right: left, sameSign };
}

/** The comparisons in some conditions, each both ways round. */
export function relationsIn(conditions: readonly Condition[]): Relation[] {
  return conditions.flatMap((condition) => {
    const relation = relationOf(condition);
    return relation ? [relation, mirrored(relation)] : [];
  });
}

/** Whether an instruction is there only to compute the assumption, which must not simplify itself away. */
function onlyFeeds(instruction: Instruction, assume: CallInstruction, depth = 0): boolean {
  if (instruction === assume.operand(0) || instruction === assume) return true;
  if (!instruction.hasUses || depth > 4 || mayHaveSideEffects(instruction)) return false;
  for (let use = instruction.firstUse, count = 0; use; use = use.next) {
    if (++count > partLimit || !isInstruction(use.user) || !onlyFeeds(use.user, assume, depth + 1))
      return false;
  }
  return true;
}

/** Whether every run that reaches the query's point has reached the instruction. */
export function precedesPoint(instruction: Instruction, { point, dominators }: Query): boolean {
  const [block, here] = [instruction.block, point?.block];
  if (!point || !block || !here || block.owner !== here.owner) return false;
  if (block === here) return instruction.comesBefore(point);
  return dominators ? dominators.dominates(block, here) : block.isEntry || here.singlePredecessor === block;
}

function isAssumedAt(assume: CallInstruction, query: Query): boolean {
  if (precedesPoint(assume, query)) return true;
  let at = query.point;
  for (let count = 0; at && at !== assume && count < scanLimit && alwaysContinues(at); count++) at = at.next;
  return at === assume && query.point !== undefined && !onlyFeeds(query.point, assume);
}

const bitwiseKinds = new Set([
  "and",
  "or",
  "xor",
  "add",
  "shl",
  "lshr",
  "ashr",
  "trunc",
  "ptrtoint",
  "bitcast",
  "fneg",
  "call",
]);

/** The newest users of a value, and those of the tests that are built on it. */
export function nearbyUsers(value: Value): Set<Instruction> {
  const users = new Set<Instruction>();
  const pending = isConstant(value) ? [] : [value];
  let budget = useLimit;
  for (const next of pending) {
    for (let use = next.firstUse; use && budget-- > 0; use = use.next) {
      const { user } = use;
      if (!isInstruction(user) || !user.block || users.has(user)) continue;
      users.add(user);
      if (isBoolean(user.type) || (next === value && bitwiseKinds.has(user.kind))) pending.push(user);
    }
  }
  return users;
}

/** The calls of `llvm.assume` that hold at the query's point and may say something of a value. As in LLVM, a conjunction does not count. */
export function assumesAbout(value: Value, query: Query): CallInstruction[] {
  if (!functionOf(query)?.parent.getFunction("llvm.assume")?.hasUses) return [];
  return [...nearbyUsers(value)].filter(
    (user): user is CallInstruction =>
      user.kind === "call" &&
      intrinsicOf(user) === "llvm.assume" &&
      !conjunction(user.operand(0)) &&
      isAssumedAt(user, query),
  );
}

export function assumedConditions(value: Value, query: Query): Condition[] {
  return assumesAbout(value, query).flatMap((assume) => partsOf({ value: assume.operand(0), holds: true }));
}

/** The inputs after the first of each bundle, such as `"align"(ptr %p, i64 8)`, that is assumed of a value. */
export function assumedBundles(tag: string, value: Value, query: Query): Value[][] {
  const bundles = assumesAbout(value, query).flatMap((assume) => assume.bundles);
  return bundles
    .filter((bundle) => bundle.tag === tag && bundle.inputs[0] === value)
    .map(({ inputs }) => inputs.slice(1));
}

/** What a conditional branch has found when it takes an edge. */
export function edgeCondition(from: BasicBlock, to: BasicBlock): Condition | undefined {
  const branch = from.instructions.last;
  if (branch?.kind !== "br" || !branch.condition || branch.operand(1) === branch.operand(2)) return undefined;
  return { value: branch.condition, holds: branch.operand(1) === to };
}

/** The condition of the only edge into the query's block. */
export function entryCondition({ point }: Query): Condition | undefined {
  const from = point?.block?.singlePredecessor;
  return from && edgeCondition(from, point.parent);
}

/** What the branches and guards among some instructions have found, on every path to the query's point. */
export function dominatingConditions(tests: Iterable<Instruction>, query: Query): Condition[] {
  const { point, dominators } = query;
  if (!point?.block || !dominators) return [];
  return [...tests].flatMap((test) => {
    if (intrinsicOf(test) === "llvm.experimental.guard")
      return precedesPoint(test, query) ? partsOf({ value: test.operand(0), holds: true }) : [];
    const taken =
      test.kind === "br"
        ? test.successors.find((to) => edgeDominates(dominators, test.parent, to, point.parent))
        : undefined;
    const condition = taken && edgeCondition(test.parent, taken);
    return condition ? partsOf(condition) : [];
  });
}

/** `trunc nuw` to `i1` is a comparison with zero too. */
export function testedRelation({ value, holds }: Condition): Relation | undefined {
  if (value.kind !== "trunc" || !value.hasFlag(Flag.nuw)) return relationOf({ value, holds });
  return {
    predicate: holds ? "ne" : "eq",
    left: value.value,
    right: nullValue(value.value.type),
    sameSign: false,
  };
}
