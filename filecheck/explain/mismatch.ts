// What an explanation holds. It is plain data with ordinary strings, for a terminal or a report to render.

/** Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export interface Fragment {
  readonly text: string;
  /** Whether these are words that differ. */
  readonly isMarked?: boolean;
}

export interface DiffRow {
  /** `elision` stands for lines that are left out. */
  readonly kind: "context" | "expected" | "actual" | "elision";
  readonly checkLine?: number;
  readonly inputLine?: number;
  readonly fragments: readonly Fragment[];
}

export interface VariableValue {
  readonly name: string;
  readonly value: string;
  /** Absent for a variable from the command line. */
  readonly bound?: { readonly checkLine: number; readonly inputLine: number };
}

export type MismatchCause =
  | "inserted"
  | "removed"
  | "moved"
  | "changed"
  | "capture"
  | "case"
  | "white-space"
  | "earlier"
  | "other-label"
  | "shadowed"
  | "forbidden"
  | "empty-input"
  | "bad-check";

/** A place where an input departs from its checks. */
export interface Mismatch {
  readonly cause: MismatchCause;
  /** The cause, in a sentence. */
  readonly message: string;
  /** The directive at fault, which may come before the one where FileCheck stops. */
  readonly place?: Place;
  /** The line of the input at fault, unless the fault is that there is none. */
  readonly inputLine?: number;
  /** The causes of the other differences that the rows show. */
  readonly notes: readonly string[];
  readonly rows: readonly DiffRow[];
  readonly variables: readonly VariableValue[];
}

export interface CheckExplanation {
  readonly mismatches: readonly Mismatch[];
  /** Whether there are more than these. */
  readonly isPartial: boolean;
}
