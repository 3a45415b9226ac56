// Finds the YAML documents of a MIR file, and the blocks of text in them. Offsets stay those of the file.
import { DiagnosticError, type Span } from "../../../../support/diagnostic.ts";
import { Source } from "../../../../support/source.ts";

export interface MirDocuments {
  /** The embedded IR, with spaces for all that comes before it. */
  readonly ir: Source | undefined;
  readonly functions: readonly Span[];
}

/** Where the indented text that starts on the line after `start` ends. */
export function blockEnd(text: string, start: number, limit: number): number {
  const unindented = /\n[^\s]/g;
  unindented.lastIndex = start;
  return Math.min((unindented.exec(text)?.index ?? limit) + 1, limit);
}

/** Where the first line of a block's text starts that is indented less than the block's first line. */
export function findUnderIndented(text: string, { start, end }: Span): number | undefined {
  let least: number | undefined;
  for (const { 1: indent, index } of text.slice(start, end).matchAll(/\n( *)[^\s#]/g)) {
    least ??= indent.length;
    if (indent.length < least) return start + index + 1 + indent.length;
  }
  return undefined;
}

export function findDocuments(source: Source): MirDocuments {
  const { text } = source;
  const spans: Span[] = [];
  let start = text.startsWith("\xef\xbb\xbf") ? 3 : 0;
  for (const marker of text.matchAll(/(?<=^|^\xef\xbb\xbf)(?:---|\.\.\.)(?=\s|$)/gm)) {
    spans.push({ start, end: marker.index });
    start = marker.index + marker[0].length;
  }
  spans.push({ start, end: text.length });
  const filled = spans.filter((span) => /^[ \t]*[^\s#]/m.test(text.slice(span.start, span.end)));
  const header = filled.length > 0 ? /^\s*\|.*/.exec(text.slice(filled[0].start, filled[0].end)) : null;
  if (!header) return { ir: undefined, functions: filled };
  const irStart = filled[0].start + header[0].length;
  const irEnd = blockEnd(text, irStart, filled[0].end);
  const stray = /^([ \t]*)[^\s#]/m.exec(text.slice(irEnd, filled[0].end));
  if (stray) {
    const offset = irEnd + stray.index + stray[1].length;
    const message = "unexpected text after the IR; indent it, or start a document with a line of '---'";
    throw new DiagnosticError({ severity: "error", message, source, offset });
  }
  const irText = text.slice(0, irStart).replace(/[^\n]/g, " ") + text.slice(irStart, irEnd);
  return { ir: new Source(source.name, irText), functions: filled.slice(1) };
}
