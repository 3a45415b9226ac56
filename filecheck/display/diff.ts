import type { CheckExplanation, DiffRow, Mismatch, VariableValue } from "../explain/mismatch.ts";
import { clip, layOutNotice } from "./notices.ts";
import { cutUp, segment, widthOf, wrap, type Layout, type StyledLine } from "./styled-text.ts";

const widest = 200;
const mostRowsOfLine = 4;
const longestValue = 120;
/** How much is shown of the unmarked text in a line that is too long. */
const longestStretch = 160;
const signs = { context: " ", expected: "-", actual: "+" };

function shortened(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}…${text.slice(-limit / 2)}`;
}

function isMark(style: string | undefined): boolean {
  return style?.endsWith("-mark") ?? false;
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
  const firstMarked = rows.findIndex((row) => row.some(({ text, style }) => text && isMark(style)));
  const first = Math.min(Math.max(firstMarked - 1, 0), rows.length - mostRowsOfLine);
  const ellipsis: StyledLine = [{ text: "…", style: "faint" }];
  const last = first + mostRowsOfLine;
  return [
    ...(first > 0 ? [ellipsis] : []),
    ...rows.slice(first, last),
    ...(last < rows.length ? [ellipsis] : []),
  ];
}

function layOutRows(rows: readonly DiffRow[], { width, isStyled }: Layout): StyledLine[] {
  const highest = Math.max(...rows.map(({ checkLine = 0, inputLine = 0 }) => Math.max(checkLine, inputLine)));
  const hasHeader = width >= 40;
  const digits = Math.max(String(highest).length, hasHeader ? 5 : 1);
  const gutter = (check: string | number = "", input: string | number = ""): string =>
    `${hasHeader ? "  " : ""}${String(check).padStart(digits)} ${String(input).padStart(digits)} `;
  const room = Math.min(width, widest) - gutter().length - 2;
  const margin = { text: `${gutter()}  ` };

  const lines = rows.flatMap((row): StyledLine[] => {
    const { kind } = row;
    if (kind === "elision") return [[margin, { text: "⋮", style: "faint" }]];
    const numbers = segment(gutter(row.checkLine, row.inputLine), "faint");
    if (kind === "context")
      return [
        [
          numbers,
          { text: "  " },
          ...clip(
            row.fragments.map(({ text }) => segment(text)),
            room,
          ),
        ],
      ];
    return textRows(row, kind, room).flatMap((text, index) => {
      const opening = index === 0 ? [numbers, segment(`${signs[kind]} `, kind)] : [margin];
      const hasCarets = !isStyled && text.some((part) => part.text && isMark(part.style));
      return [[...opening, ...text], ...(hasCarets ? [[margin, ...carets(text)]] : [])];
    });
  });
  const header = [
    segment(gutter("check", "input"), "faint"),
    segment("- expected", "expected"),
    segment("  + actual", "actual"),
  ];
  return hasHeader && rows.some(({ inputLine }) => inputLine) ? [header, ...lines] : lines;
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
