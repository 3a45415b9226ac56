import type { Place } from "../explain/mismatch.ts";

export type LintRule =
  | "misspelt-directive"
  | "wrong-case"
  | "missing-colon"
  | "space-before-colon"
  | "underscore"
  | "unused-prefix"
  | "empty-pattern"
  | "perl-class"
  | "early-regex-end"
  | "misspelt-keyword"
  | "misspelt-feature";

/** Replaces bytes of the finding's line. */
export interface Fix {
  /** Counts from 0. */
  readonly start: number;
  readonly length: number;
  readonly text: string;
}

/** A line that does not do what it seems to. Plain data, with ordinary strings. */
export interface Finding extends Required<Place> {
  readonly rule: LintRule;
  readonly message: string;
  /** The whole line. */
  readonly excerpt: string;
  /** Present when there is one clear answer. */
  readonly fix?: Fix;
}
