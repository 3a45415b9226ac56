// The values of the variables on one path through the input. A path never changes another's.
import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import type { Directive } from "../syntax/directive.ts";
import { substitute, variablesOf, type Pattern, type Substitution } from "../syntax/pattern.ts";
import type { Variable } from "../variables.ts";

interface Binding {
  readonly value: ByteString | bigint;
  /** Absent for a variable from the command line. */
  readonly origin?: { readonly directive: Directive; readonly span: Span };
}

/** A variable that is absent may stand for any word. */
export type Bindings = ReadonlyMap<Variable, Binding>;

export function valueOf(substitution: Substitution, bindings: Bindings): ByteString | undefined {
  for (const variable of variablesOf(substitution)) variable.value = bindings.get(variable)?.value;
  return substitute(substitution, []);
}

export function valuesOf({ substitutions }: Pattern, bindings: Bindings): (ByteString | undefined)[] {
  return substitutions.map((substitution) => valueOf(substitution, bindings));
}

export function without(bindings: Bindings, variables: readonly Variable[]): Bindings {
  if (!variables.some((variable) => bindings.has(variable))) return bindings;
  const rest = new Map(bindings);
  for (const variable of variables) rest.delete(variable);
  return rest;
}
