import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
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

/** Replaces a span of the file's bytes. */
export interface Fix extends Span {
  readonly text: ByteString;
}

/** A line that does not do what it seems to. */
export interface Finding extends Required<Place> {
  readonly rule: LintRule;
  readonly message: string;
  /** The whole line. */
  readonly excerpt: string;
  /** Present when there is one clear answer. */
  readonly fix?: Fix;
}
