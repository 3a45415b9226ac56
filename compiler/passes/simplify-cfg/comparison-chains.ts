// A branch on `x == 1 || x == 5 || …`, or on its negation, becomes a switch.
import { conjunction, disjunction, negation } from "../../analysis/values/conditions.ts";
import { isPowerOfTwo, signBit } from "../../analysis/values/integers.ts";
import { pattern } from "../../analysis/values/pattern.ts";
import { isWellDefined } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { Range } from "../../analysis/values/range.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt } from "../../ir/constants.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import { Branch } from "../../ir/instructions/control.ts";
import { Flag, inverseIntegerPredicate } from "../../ir/opcodes.ts";
import type { IntegerType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { Builder } from "../../ir/builder.ts";
import { copyIncoming } from "../editing/blocks.ts";
import { replaceTerminator } from "../editing/terminators.ts";
import type { Fork } from "./block-shapes.ts";
import { integerOf, newSwitch, switchable } from "./dispatch.ts";

/** The few values of a subject for which a test has some outcome. */
interface Membership {
  readonly subject: Value;
  readonly values: readonly bigint[];
}

const maxValuesPerTest = 8n;
const masked = pattern("and(x, C)");
const merged = pattern("or(x, C)");
const shifted = pattern("add(x, C)");

/** `(x & ~bit) == c` and `(x | bit) == c` each hold for two values. */
function equalityMembership(left: Value, value: bigint, bits: number): Membership {
  const [cleared, set] = [masked(left), merged(left)];
  const bit = cleared ? BigInt.asUintN(bits, ~cleared.C.value) : (set?.C.value ?? 0n);
  const isPair = isPowerOfTwo(bit) && (value & bit) === (cleared ? 0n : bit);
  return isPair
    ? { subject: (cleared ?? set)!.x, values: [value, value ^ bit] }
    : { subject: left, values: [value] };
}

function membershipOf(test: Value, outcome: boolean, layout: DataLayout): Membership | undefined {
  const negated = negation(test)?.x;
  const [plain, holds] = negated ? [negated, !outcome] : [test, outcome];
  if (plain.kind === "trunc" && plain.hasFlag(Flag.nuw))
    return { subject: plain.value, values: [BigInt(holds)] };
  const bound = plain.kind === "icmp" ? integerOf(plain.right, layout) : undefined;
  if (plain.kind !== "icmp" || !bound) return undefined;
  const { bits } = bound.type;
  const predicate = holds ? plain.predicate : inverseIntegerPredicate(plain.predicate);
  if (predicate === "eq") return equalityMembership(plain.left, bound.value, bits);
  const sum = shifted(plain.left);
  const { first, size } = Range.allowedBy(predicate, Range.single(bits, bound.value)).shiftedBy(
    -(sum?.C.value ?? 0n),
  );
  if (size === 0n || size > maxValuesPerTest) return undefined;
  return {
    subject: sum?.x ?? plain.left,
    values: Array.from({ length: Number(size) }, (_, step) => BigInt.asUintN(bits, first + BigInt(step))),
  };
}

/** The terms of a tree of one logical operator, from left to right. */
function termsOf(root: Value, isLink: typeof conjunction): Value[] {
  const terms: Value[] = [];
  const seen = new Set([root]);
  const pending = [root];
  for (let value = pending.pop(); value; value = pending.pop()) {
    const link = isLink(value);
    if (!link) terms.push(value);
    for (const operand of link ? [link.y, link.x] : []) {
      if (!seen.has(operand)) pending.push(operand);
      seen.add(operand);
    }
  }
  return terms;
}

/** Tests the one term that is about something else, ahead of the rest. */
function testFirst(fork: Fork, term: Value, outcome: boolean, decided: BasicBlock): void {
  const head = fork.parent;
  const rest = head.splitAt(fork, "switch.early.test");
  // The chain may have hidden this term's poison, and a branch would not.
  const safe = isWellDefined(term, queryAt(head.terminator))
    ? term
    : new Builder(head.terminator).freeze(term);
  replaceTerminator(
    head.terminator,
    outcome ? new Branch(safe, decided, rest) : new Branch(safe, rest, decided),
  );
  copyIncoming(decided, head, rest);
}

/** The plainest comparison for a run of values, given from the greatest down. */
function runTest(builder: Builder, subject: Value, values: readonly bigint[]): Value {
  const [least, count] = [values[values.length - 1], BigInt(values.length)];
  const { bits } = subject.type as IntegerType;
  const end = BigInt.asUintN(bits, least + count);
  if (count === 1n) return builder.compare("eq", subject, least);
  if (end === least) return builder.compare("uge", subject, 0);
  if (least === 0n || least === signBit(bits)) return builder.compare(least ? "slt" : "ult", subject, end);
  if (end === 0n || end === signBit(bits)) return builder.compare(end ? "sge" : "uge", subject, least);
  return builder.compare("ult", builder.binary("add", subject, -least), count);
}

export function chainToSwitch(fork: Fork): boolean {
  const outcome = disjunction(fork.condition) !== undefined;
  if (!outcome && !conjunction(fork.condition)) return false;
  const terms = termsOf(fork.condition, outcome ? disjunction : conjunction);
  const tests = terms.map((term) => membershipOf(term, outcome, fork.module.dataLayout));
  const subjects = tests.flatMap((test) => test?.subject ?? []).slice(0, 2);
  const subject = subjects.find(
    (candidate) =>
      tests.filter((test) => test?.subject === candidate).length >= Math.max(2, terms.length - 1),
  );
  if (!subject) return false;

  const stranger = terms.find((_, index) => tests[index]?.subject !== subject);
  const values = [...new Set(tests.flatMap((test) => (test?.subject === subject ? test.values : [])))].sort(
    (a, b) => Number(b - a),
  );
  if (stranger && values.length < 2) return false;
  const [decided, otherwise] = outcome ? fork.successors : fork.successors.reverse();
  if (stranger) testFirst(fork, stranger, outcome, decided);

  const condition = switchable(subject, fork);
  if (values[0] - values[values.length - 1] === BigInt(values.length - 1)) {
    replaceTerminator(fork, new Branch(runTest(new Builder(fork), condition, values), decided, otherwise));
    return true;
  }
  for (let edge = 1; edge < values.length; edge++) copyIncoming(decided, fork.parent, fork.parent);
  const cases = values.map((value) => ({
    value: constantInt(condition.type as IntegerType, value),
    block: decided,
  }));
  replaceTerminator(fork, newSwitch(condition, otherwise, cases));
  return true;
}
