// A rule replaces an operation with a value that already exists. Each is right by itself, whatever the others do.
import { isLogical, literalValue, matchShape, type Captures } from "../../analysis/values/pattern.ts";
import { isLiteral, parsePattern, type OperationShape } from "../../analysis/values/pattern-syntax.ts";
import { decideByOutcomes, outcomes } from "../../analysis/values/predicates.ts";
import type { Query } from "../../analysis/values/query.ts";
import { commuted, type Term } from "../../analysis/values/term.ts";
import { constantInt } from "../../ir/constants.ts";
import type { IntegerPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";

/** Where a rule is tried. */
export interface Scope extends Query {
  /** How many more levels of imagined operations may be simplified. */
  readonly budget: number;
  /** False where one `undef` stands for several uses, so that no rule may choose its value. */
  readonly choosesUndef: boolean;
  /** Simplifies an imagined operation, one level down. */
  readonly simplify: (this: Scope, term: Term) => Value | undefined;
}

/** `term` has its operands in the order that the pattern has them. */
type Body<Result> = (captures: Captures, scope: Scope, term: Term) => Result;

export interface Rule {
  /** Its text. For a computed result, the part after the arrow is a description in angle brackets. */
  readonly name: string;
  readonly pattern: string;
  readonly body: Body<Value | undefined>;
}

/** `pattern -> result`, where the result is a name in the pattern or a literal. */
export function rule(text: string, guard?: Body<unknown>): Rule {
  const [pattern, result] = text.split(" -> ");
  return {
    name: text,
    pattern,
    body: (captures, scope, term) => {
      if (guard && !guard(captures, scope, term)) return undefined;
      return isLiteral(result) ? literalValue(result, term.type) : captures[result as Lowercase<string>];
    },
  };
}

/** A rule whose result is computed. */
export function derive(pattern: string, description: string, body: Body<Value | undefined>): Rule {
  return { name: `${pattern} -> <${description}>`, pattern, body };
}

/** A rule that finds the result of an integer comparison. */
export function decide(
  pattern: string,
  description: string,
  body: (captures: Captures, scope: Scope, predicate: IntegerPredicate, term: Term) => boolean | undefined,
): Rule {
  return derive(pattern, description, (captures, scope, term) => {
    const verdict = body(captures, scope, term.predicate as IntegerPredicate, term);
    return verdict === undefined ? undefined : constantInt(term.type, verdict);
  });
}

/** `left predicate right`: a fact that decides every comparison of the two that follows from it. */
export function fact(text: string, guard?: Body<unknown>): Rule {
  const [left, known, right] = text.split(/ (eq|ne|[su][lg][te]) /);
  return decide(`icmp(${left}, ${right})`, known, (captures, scope, predicate, term) => {
    const verdict = decideByOutcomes(outcomes[known as IntegerPredicate], predicate);
    return verdict !== undefined && (!guard || guard(captures, scope, term)) ? verdict : undefined;
  });
}

export function shapesOf({ pattern }: Rule): OperationShape[] {
  return parsePattern(pattern).filter((shape) => shape.kind === "operation");
}

/** Tries one shape of a rule on a term that has the shape's operator. */
export function applyRule(
  { pattern, body }: Rule,
  shape: OperationShape,
  term: Term,
  scope: Scope,
): Value | undefined {
  const { operands } = term;
  if ((term.flags & shape.flags) !== shape.flags || (shape.predicate && shape.predicate !== term.predicate))
    return undefined;
  const captures = {} as Captures;
  for (let index = 0; index < shape.operands.length; index++) {
    if (index >= operands.length || !matchShape(shape.operands[index], operands[index], captures))
      return undefined;
  }
  if (!scope.choosesUndef && pattern.includes("undef")) return undefined;
  if (term.operator === "select" && operands[0].type !== term.type && isLogical(shape.operands.slice(1)))
    return undefined;
  const result = body(captures, scope, shape.swapped ? commuted(term) : term);
  return result?.type === term.type ? result : undefined;
}
