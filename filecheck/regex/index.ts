import type { ByteString } from "../../support/bytes.ts";

/** A parsed POSIX extended regular expression. */
export interface Regex {
  readonly source: ByteString;
}

/** Its message is the reason that FileCheck prints after "invalid regex: ". */
export class RegexSyntaxError extends Error {}

/** Parses a regular expression, once for each source. Throws a `RegexSyntaxError`. */
export function parseRegex(source: ByteString): Regex {
  return { source };
}

export type Piece =
  | { readonly kind: "literal"; readonly text: ByteString }
  | { readonly kind: "regex"; readonly regex: Regex }
  /** Captures are numbered from 0, in the order of their pieces. */
  | { readonly kind: "capture"; readonly regex: Regex }
  | { readonly kind: "backreference"; readonly capture: number }
  /** The next of the texts given to `find`, matched literally. */
  | { readonly kind: "supplied" };

export interface Match {
  readonly start: number;
  readonly end: number;
  /** Capture n spans from `captures[2 * n]` to `captures[2 * n + 1]`. */
  readonly captures: readonly number[];
}

export class Matcher {
  readonly pieces: readonly Piece[];
  readonly ignoreCase: boolean;

  constructor(pieces: readonly Piece[], ignoreCase = false) {
    this.pieces = pieces;
    this.ignoreCase = ignoreCase;
  }

  find(
    _text: ByteString,
    _start: number,
    _end: number,
    _supplied: readonly ByteString[] = [],
  ): Match | undefined {
    throw new Error("the matcher is not written yet");
  }
}
