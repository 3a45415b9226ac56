import { ansi, painter, type Paint } from "../../support/ansi.ts";
import type { ByteString } from "../../support/bytes.ts";
import type { Source } from "../../support/source.ts";
import type { Annotation } from "./annotations.ts";

/** From the one that shows most to the one that shows least. */
export const dumpFilters = ["all", "annotation-full", "annotation", "error"] as const;
export type DumpFilter = (typeof dumpFilters)[number];

interface DumpStyle {
  readonly filter: DumpFilter;
  /** How many lines are shown before and after those that the filter picks. */
  readonly context: number;
  readonly colored: boolean;
  /** Whether colour sets unmatched text apart, which needs all the matches to be among the annotations. */
  readonly shadesUnmatched: boolean;
}

/** Both ends are included. */
interface LineRange {
  first: number;
  last: number;
}

/** Text that would take no more rows than this is shown instead of being left out. */
const ellipsisRows = 3;

function pickedLines(annotations: readonly Annotation[], filter: DumpFilter): LineRange[] {
  if (filter === "all") return [{ first: 1, last: Infinity }];
  return annotations
    .filter(({ marker }) => filter !== "error" || marker.isError)
    .map(({ start, end }) => ({
      first: start.line,
      last: filter === "annotation-full" ? end.line : start.line,
    }))
    .sort((a, b) => a.first - b.first);
}

/** The columns that the annotation covers on one of its lines, with the end exclusive. */
function columnsOn(line: number, { start, end }: Annotation): [number, number] {
  return [line === start.line ? start.column : 1, line === end.line ? end.column : Infinity];
}

function shadeUnmatched(text: ByteString, line: number, annotations: readonly Annotation[]): ByteString {
  const matched = new Uint8Array(text.length);
  for (const annotation of annotations) {
    const [from, to] = columnsOn(line, annotation);
    if (annotation.isMatch) matched.fill(1, from - 1, to - 1);
  }
  let shaded: ByteString = ansi.onCyan;
  for (let index = 0; index < text.length; index++) {
    if (matched[index] !== (matched[index - 1] ?? 0)) shaded += matched[index] ? ansi.reset : ansi.onCyan;
    shaded += text[index];
  }
  return shaded;
}

/** Writes lines from first to last. The time taken follows what is shown, not what is left out. */
class DumpWriter {
  private readonly input: Source;
  private readonly annotations: readonly Annotation[];
  private readonly style: DumpStyle;
  private readonly paint: Paint;
  private readonly labelWidth: number;
  /** Indexes of the annotations that have not begun, with the next to begin last. */
  private readonly waiting: number[];
  private active: number[] = [];
  readonly lastLine: number;

  constructor(input: Source, annotations: readonly Annotation[], style: DumpStyle) {
    this.input = input;
    this.annotations = annotations;
    this.style = style;
    this.paint = painter(style.colored);
    const lineCount = input.text === "" ? 0 : input.lineAt(input.text.length - 1);
    this.lastLine = annotations.reduce((last, { end }) => Math.max(last, end.line), lineCount);
    this.labelWidth =
      3 + annotations.reduce((width, { label }) => Math.max(width, label.length), `${lineCount}`.length);
    this.waiting = [...annotations.keys()].sort(
      (a, b) => annotations[b].start.line - annotations[a].start.line,
    );
  }

  rows(first: number, last: number): ByteString[] {
    const rows: ByteString[] = [];
    for (let line = first; line <= last; line++) {
      const { text, lineStarts } = this.input;
      const content = text.slice(lineStarts[line - 1], lineStarts[line]).replace("\n", " ");
      const annotations = this.annotationsOn(line);
      const shown =
        this.style.colored && this.style.shadesUnmatched
          ? shadeUnmatched(content, line, annotations)
          : content;
      rows.push(
        `${this.paint("black", `${String(line).padStart(this.labelWidth)}: `)}${this.paint("bold", shown)}\n`,
      );
      for (const annotation of annotations) rows.push(this.annotationRow(annotation, line, content.length));
    }
    return rows;
  }

  elided(first: number, last: number): ByteString[] {
    const rows = this.rows(first, Math.min(last, first + ellipsisRows));
    if (rows.length <= ellipsisRows) return rows;
    return [`${this.paint("black", ".".padStart(this.labelWidth))}\n`.repeat(ellipsisRows)];
  }

  private annotationsOn(line: number): Annotation[] {
    const { annotations, waiting } = this;
    const begun = waiting.splice(waiting.findLastIndex((index) => annotations[index].start.line > line) + 1);
    this.active = [...this.active, ...begun]
      .filter((index) => annotations[index].end.line >= line)
      .sort((a, b) => a - b);
    return this.active.map((index) => annotations[index]);
  }

  private annotationRow(annotation: Annotation, line: number, lineWidth: number): ByteString {
    const { label, marker } = annotation;
    const isFirstLine = line === annotation.start.line;
    const [from, to] = columnsOn(line, annotation);
    let marks = (isFirstLine ? marker.lead : "~").padStart(from).padEnd(Math.min(to - 1, lineWidth), "~");
    if (isFirstLine && marker.note) marks = `${marks.padEnd(lineWidth)} ${marker.note}`;
    return this.paint(marker.style, `${label.padEnd(this.labelWidth)}  ${marks}\n`);
  }
}

/** The rows of the annotated input, between LLVM's delimiters. */
export function dumpInput(input: Source, annotations: readonly Annotation[], style: DumpStyle): ByteString[] {
  const writer = new DumpWriter(input, annotations, style);
  const parts = [["Input was:\n<<<<<<\n", painter(style.colored)("bold", "")]];
  let next = 1;
  for (const picked of pickedLines(annotations, style.filter)) {
    const first = Math.max(next, picked.first - style.context);
    const last = Math.min(writer.lastLine, picked.last + style.context);
    parts.push(writer.elided(next, first - 1), writer.rows(first, last));
    next = Math.max(next, last + 1);
  }
  parts.push(writer.elided(next, writer.lastLine), [">>>>>>\n"]);
  return parts.flat();
}
