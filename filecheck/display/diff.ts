import type { CheckExplanation, DiffRow, Mismatch, VariableValue } from "../explain/mismatch.ts";
import { clip, layOutNotice } from "./notices.ts";
import { cutUp, ellipsis, segment, widthOf, wrap, type Layout, type StyledLine } from "./styled-text.ts";

const widest = 200;
const narrowestWithHeader = 40;
const mostRowsOfLine = 4;
const longestValue = 120;
/** How much is shown of the unmarked text in a line that is too long. */
const longestStretch = 160;
const signs = { expected: "-", actual: "+" };

function shortened(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}…${text.slice(-limit / 2)}`;
}

function isMark(style: string | undefined): boolean {
  return style?.endsWith("-mark") ?? false;
}

function hasMark(line: StyledLine): boolean {
  return line.some(({ text, style }) => text && isMark(style));
}

function carets(line: StyledLine): StyledLine {
  return line.map(({ text, style }) => ({ text: (isMark(style) ? "^" : " ").repeat(widthOf(text)) }));
}

/** A changed line is wrapped, and keeps at least the rows that have its first marks. */
function textRows({ fragments }: DiffRow, kind: "expected" | "actual", width: number): StyledLine[] {
  const line = fragments.map(({ text, isMarked }) =>
    segment(shortened(text, longestStretch), isMarked ? `${kind}-mark` : kind),
  );
  const rows = cutUp(line, width);
  if (rows.length <= mostRowsOfLine) return rows;
  const firstMarked = rows.findIndex(hasMark);
  const first = Math.min(Math.max(firstMarked - 1, 0), rows.length - mostRowsOfLine);
  const last = first + mostRowsOfLine;
  return [
    ...(first > 0 ? [[ellipsis]] : []),
    ...rows.slice(first, last),
    ...(last < rows.length ? [[ellipsis]] : []),
  ];
}

/** The columns of line numbers. */
class Gutter {
  readonly hasHeader: boolean;
  private readonly digits: number;

  constructor(rows: readonly DiffRow[], width: number) {
    const highest = Math.max(...rows.flatMap(({ checkLine = 0, inputLine = 0 }) => [checkLine, inputLine]));
    this.hasHeader = width >= narrowestWithHeader;
    this.digits = Math.max(String(highest).length, this.hasHeader ? "check".length : 1);
  }

  text(check: string | number = "", input: string | number = ""): string {
    const cells = [check, input].map((cell) => `${String(cell).padStart(this.digits)} `);
    return (this.hasHeader ? "  " : "") + cells.join("");
  }
}

function layOutRow(row: DiffRow, gutter: Gutter, { width, isStyled }: Layout): StyledLine[] {
  const { kind, fragments } = row;
  const margin = { text: `${gutter.text()}  ` };
  if (kind === "elision") return [[margin, { text: "⋮", style: "faint" }]];

  const room = Math.min(width, widest) - margin.text.length;
  const numbers = segment(gutter.text(row.checkLine, row.inputLine), "faint");
  if (kind === "context") {
    const line = fragments.map(({ text }) => segment(text));
    return [[numbers, { text: "  " }, ...clip(line, room)]];
  }
  return textRows(row, kind, room).flatMap((text, index) => {
    const opening = index === 0 ? [numbers, segment(`${signs[kind]} `, kind)] : [margin];
    return [[...opening, ...text], ...(!isStyled && hasMark(text) ? [[margin, ...carets(text)]] : [])];
  });
}

function layOutRows(rows: readonly DiffRow[], layout: Layout): StyledLine[] {
  const gutter = new Gutter(rows, layout.width);
  const lines = rows.flatMap((row) => layOutRow(row, gutter, layout));
  const header = [
    segment(gutter.text("check", "input"), "faint"),
    segment("- expected", "expected"),
    segment("  + actual", "actual"),
  ];
  return gutter.hasHeader && rows.some(({ inputLine }) => inputLine) ? [header, ...lines] : lines;
}

function layOutVariable({ name, value, bound }: VariableValue, width: number): StyledLine[] {
  const origin = bound
    ? `bound by check line ${bound.checkLine} at input line ${bound.inputLine}`
    : "from the command line";
  return wrap(
    [
      segment(name, "strong"),
      segment(` = '${shortened(value, longestValue)}',`),
      segment(` ${origin}`, "faint"),
    ],
    width,
    2,
  );
}

function layOutMismatch({ message, place, notes, rows, variables }: Mismatch, layout: Layout): StyledLine[] {
  return [
    ...layOutNotice({ severity: "error", message, place }, layout),
    ...(rows.length > 0 ? layOutRows(rows, layout) : []),
    ...variables.flatMap((variable) => layOutVariable(variable, layout.width)),
    ...notes.flatMap((note) => wrap([segment("also:", "note"), segment(` ${note}`)], layout.width, 2)),
  ];
}

export function layOutMismatches({ mismatches, isPartial }: CheckExplanation, layout: Layout): StyledLine[] {
  const rest = isPartial ? wrap([segment("There are more differences.", "faint")], layout.width) : [];
  return [...mismatches.flatMap((mismatch) => layOutMismatch(mismatch, layout)), ...rest];
}
