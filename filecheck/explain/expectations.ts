import type { CheckFile } from "../syntax/check-file.ts";
import type { Directive } from "../syntax/directive.ts";
import { variablesOf } from "../syntax/pattern.ts";
import type { Variable } from "../variables.ts";

interface Member {
  readonly directive: Directive;
  /** What must not occur before it. For a DAG, the group's first has them all. */
  readonly nots: readonly Directive[];
}

/** What the checks say of one line: a directive and the SAME directives that follow it. */
export interface Expectation {
  readonly head: Directive;
  readonly members: Member[];
  /** The variables that nothing reads afterwards. */
  readonly lastUses: Variable[];
}

const mostRepetitions = 10_000;

export function variablesReadBy(directives: readonly Directive[]): Variable[] {
  return [...new Set(directives.flatMap(({ pattern }) => pattern.substitutions.flatMap(variablesOf)))];
}

export function directivesOf({ members }: Expectation): Directive[] {
  return members.map(({ directive }) => directive);
}

export function variablesBoundBy(expectation: Expectation): Variable[] {
  return directivesOf(expectation).flatMap(({ pattern }) => pattern.captures.map(({ variable }) => variable));
}

/** Whether it has to match on the line after the previous match. */
export function isAnchored({ head: { written } }: Expectation): boolean {
  return written.kind === "next" || written.kind === "empty";
}

function markLastUses(expectations: readonly Expectation[]): void {
  const live = new Set<Variable>();
  for (const expectation of expectations.toReversed()) {
    const read = variablesReadBy(expectation.members.flatMap(({ directive, nots }) => [directive, ...nots]));
    const bound = variablesBoundBy(expectation);
    expectation.lastUses.push(...[...read, ...bound].filter((variable) => !live.has(variable)));
    for (const variable of bound) live.delete(variable);
    for (const variable of read) live.add(variable);
  }
}

/** Uses the check file up. */
export function expectationsOf(checks: CheckFile): Expectation[] {
  const expectations: Expectation[] = [];
  let nots = [...checks.implicitNots];
  for (let directive = checks.next(); directive; directive = checks.next()) {
    const { kind, count } = directive.written;
    if (kind === "not") {
      nots.push(directive);
      continue;
    }
    const previous = expectations.at(-1);
    if (kind === "same" && previous && previous.head.written.kind !== "dag") {
      previous.members.push({ directive, nots });
    } else {
      for (let repetition = 0; repetition < Math.min(count, mostRepetitions); repetition++) {
        const members = [{ directive, nots: repetition === 0 ? nots : [] }];
        expectations.push({ head: directive, members, lastUses: [] });
      }
    }
    nots = kind === "dag" ? [] : [...checks.implicitNots];
  }
  markLastUses(expectations);
  return expectations;
}
