import { decodeText, withoutByteOrderMark, type ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { Source } from "../../support/source.ts";
import type { Finding, LintRule } from "./finding.ts";

/** What a rule has to say about some text of a line. */
export interface Slip extends Span {
  readonly rule: LintRule;
  readonly message: ByteString;
  /** What the text should be, if that is clear. */
  readonly replacement?: ByteString;
}

const linesOfExcuse = 3;

/** A file as it was saved, so that a fix can leave every other byte alone. */
export class LintedFile {
  readonly path: string;
  readonly text: ByteString;

  constructor(path: string, text: ByteString) {
    this.path = path;
    this.text = text;
  }

  /** The line that holds the offset, without its line break. */
  lineAround(offset: number): Span {
    const { text } = this;
    const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
    const lineFeed = text.indexOf("\n", offset);
    const end = lineFeed < 0 ? text.length : lineFeed;
    return { start, end: end > start && text[end - 1] === "\r" ? end - 1 : end };
  }

  lineText(offset: number): ByteString {
    const { start, end } = this.lineAround(offset);
    return withoutByteOrderMark(this.text.slice(start, end));
  }

  /** The text of the line before the one that holds the offset. */
  lineBefore(offset: number): ByteString {
    const { start } = this.lineAround(offset);
    return start === 0 ? "" : this.lineText(start - 1);
  }

  lineAfter(offset: number): ByteString {
    const lineFeed = this.text.indexOf("\n", offset);
    return lineFeed < 0 ? "" : this.lineText(lineFeed + 1);
  }

  /** Whether a FIXME or a TODO stands just above, which shows that a line is turned off on purpose. */
  isAcknowledged(offset: number): boolean {
    let { start } = this.lineAround(offset);
    const end = start;
    for (let count = 0; count < linesOfExcuse && start > 0; count++) start = this.lineAround(start - 1).start;
    return /FIXME|TODO/i.test(this.text.slice(start, end));
  }

  isSilenced(offset: number): boolean {
    return (
      /tslit-ignore(?![\w-])/.test(this.lineText(offset)) ||
      this.lineBefore(offset).includes("tslit-ignore-next-line")
    );
  }

  /** Locates the slips that no comment silences. */
  findings(slips: readonly Slip[]): Finding[] {
    if (slips.length === 0 || this.text.includes("tslit-ignore-file")) return [];
    const source = new Source("", this.text);
    return slips
      .filter(({ start }) => !this.isSilenced(start))
      .sort((a, b) => a.start - b.start)
      .map(({ rule, message, start, end, replacement }) => {
        const excerpt = this.lineText(start);
        const column = start - (this.lineAround(start).end - excerpt.length) + 1;
        return {
          file: this.path,
          line: source.lineAt(start),
          column,
          rule,
          message: decodeText(message),
          excerpt: decodeText(excerpt),
          fix: replacement === undefined ? undefined : { start, end, text: replacement },
        };
      });
  }
}
