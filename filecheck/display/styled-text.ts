// Text laid out in lines with styles, which a terminal and a page each paint in their own way.
import stringWidth from "string-width";
import { printableLine } from "../../support/printable.ts";

export type TextStyle =
  | "error"
  | "warning"
  | "note"
  | "strong"
  | "faint"
  | "expected"
  | "actual"
  | "expected-mark"
  | "actual-mark";

export interface Segment {
  readonly text: string;
  readonly style?: TextStyle;
}

export type StyledLine = readonly Segment[];

export interface Layout {
  /** In columns. */
  readonly width: number;
  /** Whether styles will show. If not, carets mark the words that differ. */
  readonly isStyled: boolean;
  /** Paths are shown relative to this. */
  readonly cwd: string;
}

export const ellipsis: Segment = { text: "…", style: "faint" };

export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Users' text, made safe to show and of a known width. */
export function segment(text: string, style?: TextStyle): Segment {
  return { text: printableLine(text).replaceAll("\t", "␉"), style };
}

/** Breaks a line wherever it reaches the width. */
export function cutUp(line: StyledLine, width: number): StyledLine[] {
  const lines: Segment[][] = [[]];
  let used = 0;
  for (const { text, style } of line) {
    let piece = "";
    for (const character of text) {
      const columns = widthOf(character);
      if (used + columns > width && used > 0) {
        lines[lines.length - 1].push({ text: piece, style });
        lines.push([]);
        [piece, used] = ["", 0];
      }
      piece += character;
      used += columns;
    }
    lines[lines.length - 1].push({ text: piece, style });
  }
  return lines;
}

/** Breaks a line between words. The lines after the first are indented by two more than it. */
export function wrap(line: StyledLine, width: number, indent = 0): StyledLine[] {
  const hanging = " ".repeat(indent + 2);
  const lines: Segment[][] = [[{ text: " ".repeat(indent) }]];
  let used = indent;
  for (const { text, style } of line) {
    for (const word of text.match(/ *[^ ]+| +/g) ?? []) {
      const fits = used + widthOf(word) <= width;
      const pieces = fits
        ? [[{ text: word, style }]]
        : cutUp([{ text: word.trimStart(), style }], width - hanging.length);
      for (const piece of pieces) {
        if (!fits && used > indent) {
          lines.push([{ text: hanging }]);
          used = hanging.length;
        }
        lines[lines.length - 1].push(...piece);
        used += widthOf(piece[0].text);
      }
    }
  }
  return lines;
}

export function plainText(lines: readonly StyledLine[]): string {
  const textOf = (line: StyledLine): string => line.map(({ text }) => text).join("");
  return lines.map((line) => `${textOf(line).trimEnd()}\n`).join("");
}
