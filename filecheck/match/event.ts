import type { ByteString } from "../../support/bytes.ts";
import type { Diagnostic, Span } from "../../support/diagnostic.ts";
import type { Directive } from "../syntax/directive.ts";
import type { Substitution } from "../syntax/pattern.ts";

/** How a search ended. */
export type Outcome =
  | { readonly kind: "matched" }
  /** A NOT's pattern was found. */
  | { readonly kind: "forbidden" }
  /** A NEXT, SAME or EMPTY matched, but not on its line. `gap` runs from the previous match to this one. */
  | { readonly kind: "wrong-line"; readonly gap: Span }
  /** A DAG's match was given up, because another in its group holds some of the text. */
  | { readonly kind: "discarded"; readonly overlapped: Span }
  /** A NOT's pattern was not found. */
  | { readonly kind: "absent" }
  | { readonly kind: "missing" }
  /** There was no search, because a substitution has no value. */
  | { readonly kind: "invalid"; readonly errors: readonly Diagnostic[] };

export interface SubstitutedValue {
  readonly substitution: Substitution;
  readonly value: ByteString;
}

export interface CapturedText extends Span {
  readonly name: ByteString;
}

/** One search for a directive's pattern in the input. */
export interface MatchEvent {
  readonly directive: Directive;
  readonly outcome: Outcome;
  /** The match or, where there is none, the range that was searched. */
  readonly span: Span;
  /** Which of a COUNT's matches this is, from 1. */
  readonly repetition: number;
  readonly values: readonly SubstitutedValue[];
  readonly captures: readonly CapturedText[];
  /** Where the input comes closest to a pattern that should have matched. */
  readonly guess: number | undefined;
}

export function isFailure({ outcome: { kind } }: MatchEvent): boolean {
  return kind !== "matched" && kind !== "discarded" && kind !== "absent";
}
