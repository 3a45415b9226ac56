import type { ByteString } from "../../support/bytes.ts";
import type { Source } from "../../support/source.ts";
import type { Pattern } from "./pattern.ts";

export const suffixedKinds = ["next", "same", "not", "dag", "label", "empty"] as const;

/** What messages call the prefix of an `--implicit-check-not`. */
export const implicitPrefix = "IMPLICIT-CHECK";

/** `eof` is never written: it matches the end of the input, for the directives that come last. */
export type DirectiveKind = "check" | (typeof suffixedKinds)[number] | "eof";

/** A directive as the scanner finds it, with its pattern not yet parsed. */
export interface WrittenDirective {
  readonly kind: DirectiveKind;
  readonly prefix: ByteString;
  /** How often the pattern must match. */
  readonly count: number;
  readonly isLiteral: boolean;
  readonly source: Source;
  /** Where the prefix starts. */
  readonly start: number;
  /** Where the pattern starts, which is where messages point. */
  readonly offset: number;
  /** Where the pattern's line ends. */
  readonly end: number;
}

export interface Directive {
  readonly written: WrittenDirective;
  readonly pattern: Pattern;
}

/** The directive's name without its count and modifiers, such as `CHECK-NEXT`. */
export function directiveName({ kind, prefix, count }: WrittenDirective): ByteString {
  if (kind === "eof") return "implicit EOF";
  if (kind === "check") return count > 1 ? `${prefix}-COUNT` : prefix;
  return `${prefix}-${kind.toUpperCase()}`;
}
