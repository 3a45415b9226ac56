import type { ByteString } from "../../support/bytes.ts";
import { Cache } from "./cache.ts";
import { Parser } from "./parser.ts";
import { spansLines, stepsOf, type Step } from "./steps.ts";

/** A valid POSIX extended regular expression. */
export class Regex {
  readonly source: ByteString;
  /** Whether a match may hold a line feed. */
  readonly spansLines: boolean;
  /** How many parts it gains when its repetitions are written out. */
  readonly growth: number;
  private readonly exactSteps: readonly Step[];
  private caselessSteps: readonly Step[] | undefined;

  constructor(source: ByteString) {
    this.source = source;
    const parser = new Parser(false);
    this.exactSteps = stepsOf(parser.parse(source));
    this.growth = parser.size - source.length;
    this.spansLines = this.exactSteps.some(spansLines);
  }

  steps(ignoreCase: boolean): readonly Step[] {
    return ignoreCase
      ? (this.caselessSteps ??= stepsOf(new Parser(true).parse(this.source)))
      : this.exactSteps;
  }
}

const regexes = new Cache<Regex>();

/** Parses a regular expression, once for each source. Throws a `RegexSyntaxError`. */
export function parseRegex(source: ByteString): Regex {
  return regexes.get(source, (copy) => new Regex(copy));
}

export type Piece =
  | { readonly kind: "literal"; readonly text: ByteString }
  /** `isGroup` makes it count as a group for a later `\1`. */
  | { readonly kind: "regex"; readonly regex: Regex; readonly isGroup?: boolean }
  /** Captures are numbered from 0, in the order of their pieces. */
  | { readonly kind: "capture"; readonly regex: Regex }
  | { readonly kind: "backreference"; readonly capture: number }
  /** The next of the texts given to `find`, matched literally. */
  | { readonly kind: "supplied" };

/** What a supplied text or a back-reference holds depends on other things. */
export function mayHoldLineFeed(piece: Piece): boolean {
  if (piece.kind === "literal") return piece.text.includes("\n");
  return (piece.kind === "regex" || piece.kind === "capture") && piece.regex.spansLines;
}

/** Whether the pieces match one text only, as they have no regular expression. */
export function isFixed(pieces: readonly Piece[]): boolean {
  return pieces.every(({ kind }) => kind === "literal" || kind === "supplied");
}
