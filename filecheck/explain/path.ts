import type { Span } from "../../support/diagnostic.ts";
import type { Directive } from "../syntax/directive.ts";
import type { Variable } from "../variables.ts";
import type { Bindings } from "./bindings.ts";
import type { Expectation } from "./expectations.ts";

/** A supposition about how the input differs from one that would pass. Lines are the input's. */
export type Departure =
  /** Lines that should not be there come before the match. */
  | { readonly kind: "inserted"; readonly line: number; readonly lastLine: number }
  /** The expected line is not there. It would stand at `line` or later. */
  | { readonly kind: "missing"; readonly line: number }
  /** This is the expected line, in other words. */
  | { readonly kind: "edited"; readonly line: number }
  /** This is the expected line, and the fault is in the value that the variable took. */
  | { readonly kind: "rebound"; readonly line: number; readonly variable: Variable }
  /** This line matches first, but a later one is meant. */
  | { readonly kind: "shadowed"; readonly line: number }
  | { readonly kind: "forbidden"; readonly line: number; readonly directive: Directive; readonly span: Span };

/** One expectation's place in the input. */
export interface Step {
  readonly expectation: Expectation;
  /** The values before the step, if it has a departure. */
  readonly bindings: Bindings;
  /** Absent if the line is missing. */
  readonly span?: Span;
  readonly departure?: Departure;
  readonly cost: number;
  readonly previous?: Step;
}

/** An open group of DAG directives. Its matches may come anywhere after the path's position. */
interface Group {
  readonly taken: readonly Span[];
  readonly nots: readonly Directive[];
}

/** One way to lay the expectations so far on the input. */
export interface Path {
  readonly cost: number;
  readonly position: number;
  /** Whether the previous line is missing and could have been anywhere, so that "next" says nothing. */
  readonly isAdrift: boolean;
  readonly bindings: Bindings;
  readonly group?: Group;
  readonly last?: Step;
  /** The steps that have a departure. */
  readonly departed: readonly Step[];
}

/** A way to take the next step. */
export interface Move {
  readonly cost: number;
  readonly span?: Span;
  readonly bindings: Bindings;
  readonly departure?: Departure;
}

/** Two suppositions cost more than any one, and one that keeps a line's words costs less than one that does not. */
export const costs = {
  inserted: 0.7,
  insertedMany: 0.95,
  forbidden: 0.7,
  edited: 0.75,
  /** Added for an edited line that has nothing of the expected one. */
  unlikeness: 0.7,
  /** The same, for a line that stands just where the expected one should. */
  unlikenessInPlace: 0.55,
  shadowed: 0.9,
  likelyRebound: 0.74,
  rebound: 1,
  missing: 1.1,
  /** A label is likelier to stay than the lines around it. */
  missingLabel: 1.2,
  /** For both halves of a move together: a missing line that is an inserted one too. */
  moved: 1.22,
  /** Of two equal suppositions, the nearer wins. */
  distance: 0.01,
} as const;
