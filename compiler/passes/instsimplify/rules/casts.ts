import { rule, type Rule } from "../rule.ts";

/** A rule gives nothing unless its result has the type of what it replaces. */
export const castRules: readonly Rule[] = [
  rule("trunc(zext|sext(x)) -> x"),
  rule("bitcast(x) -> x"),
  rule("bitcast(bitcast(x)) -> x"),
];
