import type { ByteString } from "../../support/bytes.ts";
import { suffixedKinds } from "../syntax/directive.ts";

export const suffixes: readonly string[] = suffixedKinds.map((kind) => kind.toUpperCase());

const suffixPattern = `-(?:${suffixes.join("|")}|COUNT-\\d+)`;
const finalSuffix = new RegExp(`${suffixPattern}$`);
const directiveStart = /([\w-]+)(\{[ \t]*LITERAL(?:[ \t]*,[ \t]*LITERAL)*[ \t]*\})?:/g;

export function withoutSuffix(name: ByteString): ByteString {
  return name.replace(finalSuffix, "");
}

/** A directive or a comment that FileCheck sees. Offsets are within its line. */
interface LiveWord {
  readonly name: ByteString;
  readonly start: number;
  /** Where the pattern starts. */
  readonly end: number;
  readonly kind: "directive" | "literal" | "comment";
}

/** The names that mean something to FileCheck in one file. */
export class Vocabulary {
  readonly prefixes: readonly ByteString[];
  private readonly prefixSet: ReadonlySet<ByteString>;
  private readonly commentPrefixes: readonly ByteString[];

  constructor(prefixes: readonly ByteString[], commentPrefixes: readonly ByteString[]) {
    this.prefixes = prefixes;
    this.prefixSet = new Set(prefixes);
    this.commentPrefixes = commentPrefixes;
  }

  isDirective(name: ByteString): boolean {
    return this.prefixSet.has(name) || this.prefixSet.has(withoutSuffix(name));
  }

  /** FileCheck acts on the first in a line, and reads the rest of the line as its text. */
  firstLiveWord(line: ByteString): LiveWord | undefined {
    for (const { 0: whole, 1: name, 2: modifier, index: start } of line.matchAll(directiveStart)) {
      const end = start + whole.length;
      if (this.commentPrefixes.includes(name)) return { name, start, end, kind: "comment" };
      if (this.isDirective(name)) return { name, start, end, kind: modifier ? "literal" : "directive" };
    }
    return undefined;
  }

  /** The name of the line's directive, if it has one. */
  directiveIn(line: ByteString): ByteString | undefined {
    const word = this.firstLiveWord(line);
    return word?.kind === "comment" ? undefined : word?.name;
  }
}
