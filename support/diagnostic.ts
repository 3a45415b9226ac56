import { painter, type Style } from "./ansi.ts";
import type { ByteString } from "./bytes.ts";
import type { Source } from "./source.ts";

export type Severity = "error" | "warning" | "remark" | "note";

/** Offsets into a source; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Diagnostic {
  readonly severity: Severity;
  readonly message: ByteString;
  readonly source: Source;
  /** Where the caret points. */
  readonly offset: number;
  /** What is underlined. */
  readonly span?: Span;
}

export class DiagnosticError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

const tabWidth = 8;

const severityStyles: Record<Severity, Style> = {
  error: "red",
  warning: "magenta",
  remark: "blue",
  note: "black",
};

/** Repeats each cell that stands at a tab of the line, up to the next tab stop. */
function widenAtTabs(cells: string, line: ByteString): string {
  let widened = "";
  let copied = 0;
  for (let tab = line.indexOf("\t"); tab >= 0 && tab < cells.length; tab = line.indexOf("\t", tab + 1)) {
    widened += cells.slice(copied, tab);
    widened += cells[tab].repeat(tabWidth - (widened.length % tabWidth));
    copied = tab + 1;
  }
  return widened + cells.slice(copied);
}

function caretLine({ offset, span }: Diagnostic, line: Span): string {
  const from = Math.max(span?.start ?? 0, line.start);
  const to = Math.min(span?.end ?? 0, line.end);
  const underline = from < to ? " ".repeat(from - line.start) + "~".repeat(to - from) : "";
  const caret = offset - line.start;
  return `${underline.slice(0, caret).padEnd(caret)}^${underline.slice(caret + 1)}`;
}

/** Renders as LLVM's tools do: the location and message, the source line, and a caret under it. */
export function renderDiagnostic(diagnostic: Diagnostic, colored = false): ByteString {
  const { severity, message, source, offset } = diagnostic;
  const paint = painter(colored);
  const { line, column } = source.position(offset);
  const lineSpan = { start: offset - column + 1, end: source.lineEnd(offset) };
  const text = source.text.slice(lineSpan.start, lineSpan.end);

  const heading =
    paint("bold", `${source.name === "-" ? "<stdin>" : source.name}:${line}:${column}: `) +
    paint(severityStyles[severity], `${severity}: `) +
    paint("bold", `${message}\n`);
  const excerpt = `${widenAtTabs(text.replaceAll("\t", " "), text)}\n`;
  // A caret that counts bytes would point at the wrong character.
  if (/[\x80-\xff]/.test(text)) return heading + excerpt;
  return heading + excerpt + paint("green", `${widenAtTabs(caretLine(diagnostic, lineSpan), text)}\n`);
}
