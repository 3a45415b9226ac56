import { foldTerm } from "../../analysis/folding/fold.ts";
import { requiredOperator } from "../../analysis/values/pattern.ts";
import type { OperationShape } from "../../analysis/values/pattern-syntax.ts";
import { queryAt, type Query } from "../../analysis/values/query.ts";
import { operatorOf, termOfInstruction, type Term } from "../../analysis/values/term.ts";
import { poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Value } from "../../ir/value.ts";
import { applyRule, shapesOf, type Rule, type Scope } from "./rule.ts";
import { rules } from "./rules.ts";

interface Candidate {
  readonly rule: Rule;
  readonly shape: OperationShape;
}

/** The rules for one operator, and those of them that can match for each pair of operators beneath it. */
class Candidates {
  private readonly all: Candidate[];
  private readonly byOperands = new Map<string, Map<string, Candidate[]>>();

  constructor(operator: string) {
    // Only the patterns that name the operator before their first bracket need parsing.
    const spelling = operator === "icmp" ? "(icmp|eq|ne|[su][lg][te])" : operator.replace("llvm.", "");
    const word = new RegExp(`^[^([]*\\b${spelling}\\b`);
    const named = rules.filter((rule) => word.test(rule.pattern));
    this.all = named.flatMap((rule) =>
      shapesOf(rule)
        .filter((shape) => shape.operator === operator)
        .map((shape) => ({ rule, shape })),
    );
  }

  for({ operands }: Term): readonly Candidate[] {
    const first = operands.length > 0 ? operatorOf(operands[0]) : "";
    const second = operands.length > 1 ? operatorOf(operands[1]) : "";
    let row = this.byOperands.get(first);
    if (!row) this.byOperands.set(first, (row = new Map()));
    let found = row.get(second);
    if (!found) {
      const fits = ({ shape }: Candidate): boolean =>
        [first, second].every(
          (actual, index) =>
            index >= shape.operands.length || (requiredOperator(shape.operands[index]) ?? actual) === actual,
        );
      row.set(second, (found = this.all.filter(fits)));
    }
    return found;
  }
}

const candidates = new Map<string, Candidates>();

function simplifyTerm(term: Term, scope: Scope): Value | undefined {
  const folded = foldTerm(term, scope);
  if (folded) return folded;
  let known = candidates.get(term.operator);
  if (!known) candidates.set(term.operator, (known = new Candidates(term.operator)));
  for (const { rule, shape } of known.for(term)) {
    const result = applyRule(rule, shape, term, scope);
    if (result) return result;
  }
  return undefined;
}

function simplifyBelow(this: Scope, term: Term): Value | undefined {
  return this.budget > 0 ? simplifyTerm(term, { ...this, budget: this.budget - 1 }) : undefined;
}

export function scopeFor({ layout, point, dominators }: Query): Scope {
  return {
    layout,
    point,
    dominators,
    depth: 0,
    lane: undefined,
    budget: 3,
    choosesUndef: true,
    simplify: simplifyBelow,
  };
}

/** An existing value or a constant that can replace an operation, which need not be in any function. */
export function simplifyOperation(term: Term, query: Query): Value | undefined {
  return simplifyTerm(term, scopeFor(query));
}

/** An existing value or a constant that can replace an instruction's result. Nothing is changed. */
export function simplifyInstruction(
  instruction: Instruction,
  query: Query = queryAt(instruction),
): Value | undefined {
  const { type, kind } = instruction;
  if (type.kind === "void" || (kind === "call" && instruction.tail === "musttail")) return undefined;
  const result = simplifyOperation(termOfInstruction(instruction), query);
  // Only unreachable code can depend on itself.
  return result === instruction ? poison(type) : result;
}
