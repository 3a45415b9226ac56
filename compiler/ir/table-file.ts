import { readFileSync } from "node:fs";
import { packagePath } from "../../support/package-path.ts";

const newline = 0x0a;

/** A generated table of facts, with tabs between its columns. It is read when it is first asked. */
export class TableFile {
  private readonly path: string;
  private bytes: Buffer | undefined = undefined;

  /** The path starts at `compiler/`, and lacks the `.tsv`. */
  constructor(path: string) {
    this.path = path;
  }

  private read(): Buffer {
    return (this.bytes ??= readFileSync(packagePath(`compiler/${this.path}.tsv`)));
  }

  /** Every row, not yet split into columns. */
  lines(): string[] {
    return this.read().toString("latin1").slice(0, -1).split("\n");
  }

  /** For a sorted table, the other columns of each row with this key. A search costs less than splitting the file. */
  rowsOf(key: string): string[][] {
    const bytes = this.read();
    const lineAt = (start: number): string => bytes.toString("latin1", start, bytes.indexOf(newline, start));
    const prefix = `${key}\t`;
    let low = 0;
    for (let high = bytes.length; low < high;) {
      const middle = (low + high) >> 1;
      const start = middle === 0 ? 0 : bytes.lastIndexOf(newline, middle - 1) + 1;
      const line = lineAt(start);
      if (line < prefix) low = start + line.length + 1;
      else high = start;
    }
    const rows: string[][] = [];
    for (let line = lineAt(low); line.startsWith(prefix); line = lineAt((low += line.length + 1)))
      rows.push(line.slice(prefix.length).split("\t"));
    return rows;
  }
}

/** The entries of a list that is written with blanks between them. */
export function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
