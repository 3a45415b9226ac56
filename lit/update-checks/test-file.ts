import { withoutByteOrderMark, type ByteString } from "../../support/bytes.ts";
import { splitLines } from "../../support/lines.ts";
import { readBytes } from "../script/read-test.ts";

/** A test's lines, and the way that it was saved. */
export class TestFile {
  readonly path: string;
  readonly content: ByteString;
  readonly lines: readonly ByteString[];
  private readonly byteOrderMark: ByteString;
  private readonly newline: string;

  /** Throws a `ScriptError` if it has to read the file and cannot. */
  constructor(path: string, content: ByteString = readBytes(path).toString("latin1")) {
    this.path = path;
    this.content = content;
    const text = withoutByteOrderMark(this.content);
    this.byteOrderMark = this.content.slice(0, this.content.length - text.length);
    const lines = splitLines(text);
    const isCrlf = lines.filter((line) => line.endsWith("\r")).length * 2 > lines.length;
    this.newline = isCrlf ? "\r\n" : "\n";
    this.lines = isCrlf ? lines.map((line) => line.replace(/\r$/, "")) : lines;
  }

  /** The content of a file that has these lines and is saved as this one was. */
  contentWith(lines: readonly ByteString[]): ByteString {
    return this.byteOrderMark + lines.join(this.newline) + this.newline;
  }
}
