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

/** Renders as LLVM's tools do: the location and message, the source line, and a caret under it. */
export function renderDiagnostic({ severity, message, source, offset, span }: Diagnostic): ByteString {
  const { line, column } = source.position(offset);
  const lineStart = offset - column + 1;
  const lineEnd = source.text.indexOf("\n", offset);
  const text = source.text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd).replace(/\r$/, "");

  let shown = "";
  let marks = "";
  for (let index = 0; index <= text.length; index++) {
    const at = lineStart + index;
    const underlined = span !== undefined && at >= span.start && at < span.end && index < text.length;
    const mark = at === offset ? "^" : underlined ? "~" : " ";
    const cell = text[index] === "\t" ? " ".repeat(tabWidth - (shown.length % tabWidth)) : text.charAt(index);
    shown += cell;
    marks += mark.repeat(cell.length || 1);
  }
  return `${source.name}:${line}:${column}: ${severity}: ${message}\n${shown}\n${marks.trimEnd()}\n`;
}
