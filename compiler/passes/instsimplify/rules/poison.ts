// Operands that are poison or undef. An undef is taken as whichever value gives the simplest result.
import { isWellDefined } from "../../../analysis/values/poison.ts";
import { isEquality } from "../../../analysis/values/predicates.ts";
import { isBoolean } from "../../../analysis/values/term.ts";
import { holdsWhenEqual } from "../../../ir/fold/comparisons.ts";
import { decide, rule, type Rule } from "../rule.ts";

const unordered =
  "sub|udiv|sdiv|urem|srem|shl|lshr|ashr|usub.sat|ssub.sat|ucmp|scmp|usub.with.overflow|ssub.with.overflow|ushl.sat|sshl.sat|smul.fix|smul.fix.sat|umul.fix|umul.fix.sat";
const checked = "uadd.with.overflow|sadd.with.overflow|umul.with.overflow|smul.with.overflow";

export const poisonRules: readonly Rule[] = [
  rule(
    `add|mul|and|or|xor|icmp|umin|umax|smin|smax|uadd.sat|sadd.sat|${checked}|${unordered}(_, poison) -> poison`,
  ),
  rule(`${unordered}(poison, _) -> poison`),
  ...["poison, _, _", "_, poison, _", "_, _, poison"].map((operands) =>
    rule(`fshl|fshr(${operands}) -> poison`),
  ),
  rule("add|xor|sub(_, undef) -> undef"),
  rule("sub(undef, _) -> undef"),
  rule("mul|and|umin|usub.sat|ssub.sat(_, undef) -> 0"),
  rule("or|umax|uadd.sat|sadd.sat(_, undef) -> -1"),
  rule("smax(_, undef) -> maxsigned"),
  rule("smin(_, undef) -> signbit"),
  rule("udiv|sdiv|urem|srem|shl|lshr|ashr(_, undef) -> poison"),
  rule("shl|lshr|ashr(u@undef, sext(y)) -> u", ({ y }) => isBoolean(y.type)),
  rule("shl[nuw](u@undef, _) -> u"),
  rule("shl[nsw](u@undef, _) -> u"),
  rule("lshr|ashr[exact](u@undef, _) -> u"),
  rule("udiv|sdiv|urem|srem|shl|lshr|ashr|usub.sat|ssub.sat(undef, _) -> 0"),
  rule("icmp(_, undef) -> undef", (_, __, { predicate }) => isEquality(predicate!)),
  decide("icmp(_, undef)", "as if they were equal", (_, __, predicate) => holdsWhenEqual(predicate)),
  rule("freeze(x) -> x", ({ x }, scope) => isWellDefined(x, scope)),
];
