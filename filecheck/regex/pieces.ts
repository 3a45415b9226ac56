import type { ByteString } from "../../support/bytes.ts";
import { Parser } from "./parser.ts";
import { spansLines, stepsOf, type Step } from "./steps.ts";

/** A valid POSIX extended regular expression. */
export class Regex {
  readonly source: ByteString;
  private readonly exactSteps: readonly Step[];
  private caselessSteps: readonly Step[] | undefined;

  constructor(source: ByteString) {
    this.source = source;
    this.exactSteps = stepsOf(new Parser(false).parse(source));
  }

  /** Whether a match may hold a line feed. */
  get spansLines(): boolean {
    return this.exactSteps.some(spansLines);
  }

  steps(ignoreCase: boolean): readonly Step[] {
    return ignoreCase
      ? (this.caselessSteps ??= stepsOf(new Parser(true).parse(this.source)))
      : this.exactSteps;
  }
}

const cache = new Map<ByteString, Regex>();
const largestCache = 10_000;

/** Parses a regular expression, once for each source. Throws a `RegexSyntaxError`. */
export function parseRegex(source: ByteString): Regex {
  let regex = cache.get(source);
  if (!regex) {
    if (cache.size === largestCache) cache.clear();
    // The source may be a slice, which would keep its whole file in memory.
    regex = new Regex(Buffer.from(source, "latin1").toString("latin1"));
    cache.set(regex.source, regex);
  }
  return regex;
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
