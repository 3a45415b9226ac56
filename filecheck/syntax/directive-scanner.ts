import type { ByteString } from "../../support/bytes.ts";
import type { Source } from "../../support/source.ts";
import { isNameCharacter } from "../ascii.ts";
import { setupErrorAt } from "../setup-error.ts";
import { Cursor } from "./cursor.ts";
import { suffixedKinds, type DirectiveKind, type WrittenDirective } from "./directive.ts";
import type { Prefixes } from "./prefixes.ts";

const hyphen = 45;
const countLimit = 2 ** 31 - 1;
const literalModifier = /^\{[ \t-\r]*LITERAL[ \t-\r]*(?:,[ \t-\r]*LITERAL[ \t-\r]*)*\}:/;
const notCombination = /^(?:(?:DAG|NEXT|SAME|EMPTY)-NOT|NOT-(?:DAG|NEXT|SAME|EMPTY)):/;

interface Prefix {
  readonly text: ByteString;
  readonly isComment: boolean;
}

/** What follows a prefix, up to and including the colon. */
interface Suffix {
  readonly kind: DirectiveKind;
  readonly count: number;
  readonly isLiteral: boolean;
}

/** The start of a message, for a suffix that was meant as a directive's but is not allowed. */
type BadSuffix = "unsupported -NOT combo" | "invalid count in -COUNT specification";

const plainSuffix: Suffix = { kind: "check", count: 1, isLiteral: false };
const namedSuffixes = suffixedKinds.map((kind) => ({
  word: kind.toUpperCase(),
  suffix: { ...plainSuffix, kind },
}));

function isWordCharacter(code: number): boolean {
  return isNameCharacter(code) || code === hyphen;
}

function takeEnding(cursor: Cursor, suffix: Suffix): Suffix | undefined {
  if (cursor.take(":")) return suffix;
  return cursor.next === "{" && cursor.takeMatch(literalModifier)
    ? { ...suffix, isLiteral: true }
    : undefined;
}

function takeCount(cursor: Cursor): Suffix | BadSuffix | undefined {
  const start = cursor.position;
  const count = Number(cursor.takeMatch(/^-?\d+/));
  // LLVM points before a number that does not fit in 64 bits, and after any other.
  if (Math.abs(count) > 2 ** 63) cursor.position = start;
  const isValid = count > 0 && count <= countLimit && (cursor.next === ":" || cursor.next === "{");
  return isValid ? takeEnding(cursor, { ...plainSuffix, count }) : "invalid count in -COUNT specification";
}

function takeSuffix(cursor: Cursor): Suffix | BadSuffix | undefined {
  if (!cursor.take("-") && !cursor.take("_")) return takeEnding(cursor, plainSuffix);
  const start = cursor.position;
  for (const { word, suffix } of namedSuffixes) {
    if (!cursor.take(word)) continue;
    if (cursor.next !== "-") return takeEnding(cursor, suffix);
    cursor.position = start;
    return notCombination.test(cursor.rest) ? "unsupported -NOT combo" : undefined;
  }
  return cursor.take("COUNT-") ? takeCount(cursor) : undefined;
}

/** Finds the directives of a check file in order, passing over comments and other text. */
export class DirectiveScanner {
  private readonly source: Source;
  /** By their last byte, with the longest first. */
  private readonly prefixes = new Map<number, Prefix[]>();
  private readonly keepsBlanks: boolean;
  private readonly anyPrefix: RegExp;
  /** Just past the last directive, comment or other word that has a prefix in it. */
  position = 0;

  constructor(source: Source, { check, comment }: Prefixes, keepsBlanks: boolean) {
    this.source = source;
    this.keepsBlanks = keepsBlanks;
    const longestFirst = [...check, ...comment].sort((a, b) => b.length - a.length);
    for (const text of longestFirst) {
      const last = text.charCodeAt(text.length - 1);
      this.prefixes.set(last, [
        ...(this.prefixes.get(last) ?? []),
        { text, isComment: comment.includes(text) },
      ]);
    }
    this.anyPrefix = new RegExp(longestFirst.join("|"), "g");
  }

  next(): WrittenDirective | undefined {
    const { text } = this.source;
    for (;;) {
      this.anyPrefix.lastIndex = this.position;
      if (!this.anyPrefix.test(text)) return undefined;
      this.position = this.anyPrefix.lastIndex;

      const prefix = this.prefixBefore(this.position);
      if (prefix?.isComment) {
        if (text[this.position] === ":") this.position = this.source.lineEnd(this.position);
      } else if (prefix) {
        const directive = this.directiveAfter(prefix.text);
        if (directive) return directive;
      }
      while (this.position < text.length && isWordCharacter(text.charCodeAt(this.position))) this.position++;
    }
  }

  /** The prefix that was found to end here, unless it is in the middle of a word. */
  private prefixBefore(end: number): Prefix | undefined {
    const { text } = this.source;
    for (const prefix of this.prefixes.get(text.charCodeAt(end - 1)) ?? []) {
      const start = end - prefix.text.length;
      const startsWord = start === 0 || (start > 0 && !isWordCharacter(text.charCodeAt(start - 1)));
      if (startsWord && text.startsWith(prefix.text, start)) return prefix;
    }
    return undefined;
  }

  private directiveAfter(prefix: ByteString): WrittenDirective | undefined {
    const { source } = this;
    const start = this.position - prefix.length;
    const cursor = new Cursor(source, this.position, source.text.length);
    const isMisspelled = cursor.next === "_";
    const suffix = takeSuffix(cursor);
    if (!suffix) return undefined;
    if (isMisspelled) throw setupErrorAt(source, start, `misspelled directive '${cursor.textFrom(start)}'`);
    if (typeof suffix === "string")
      throw setupErrorAt(source, cursor.position, `${suffix} on prefix '${prefix}'`);

    if (!this.keepsBlanks) cursor.skipBlanks();
    const { kind, count, isLiteral } = suffix;
    this.position = source.lineEnd(cursor.position);
    return { kind, prefix, count, isLiteral, source, start, offset: cursor.position, end: this.position };
  }
}
