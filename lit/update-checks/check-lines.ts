import type { ByteString } from "../../support/bytes.ts";
import { escapeRegex } from "../../support/escape-regex.ts";

export interface CheckLine {
  readonly prefix: string;
  /** Such as `-NEXT`, or empty. */
  readonly suffix: string;
  readonly pattern: ByteString;
}

const usualSuffix = "-(?:NEXT|NOT|DAG|LABEL|SAME|EMPTY)";
export const anySuffix = `(?:${usualSuffix}|-COUNT-\\d+)?(?:\\{[A-Z, ]+\\})?`;

/** The usual ones are those that LLVM's scripts see. They overlook counts, modifiers and unusual comment marks. */
export type CheckForms = "usual" | "all";

/** Recognises the lines that hold nothing but a directive with one of some prefixes. */
export class CheckLines {
  readonly prefixes: readonly string[];
  private readonly directive: RegExp;
  private readonly trailing: RegExp | undefined;

  constructor(prefixes: readonly string[], comment: string, forms: CheckForms) {
    this.prefixes = [...new Set(prefixes)];
    const opening = forms === "all" ? `(?:${escapeRegex(comment)}|//+|[;#]+)` : "(?://|[;#])";
    const suffix = forms === "all" ? anySuffix : `(?:${usualSuffix})?`;
    const keyword = `(${this.prefixes.map(escapeRegex).join("|")})(${suffix}):`;
    this.directive = new RegExp(`^\\s*${opening}\\s*${keyword}`);
    this.trailing = comment
      ? new RegExp(`(?<![ \\t])[ \\t]+${escapeRegex(comment)}[ \\t]*${keyword}.*`)
      : undefined;
  }

  /** Drops a check that follows code. */
  withoutTrailingCheck(line: ByteString): ByteString {
    return this.trailing && !line.includes("RUN:") ? line.replace(this.trailing, "") : line;
  }

  has(line: ByteString): boolean {
    return this.directive.test(line);
  }

  parse(line: ByteString): CheckLine | undefined {
    const match = this.directive.exec(line);
    return match
      ? { prefix: match[1], suffix: match[2], pattern: line.slice(match[0].length).trim() }
      : undefined;
  }
}
