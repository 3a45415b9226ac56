import { isAbsolute, relative } from "node:path";
import { decodeText, encodeText } from "../../support/bytes.ts";
import type { Place } from "../explain/mismatch.ts";
import type { Finding } from "../lint/finding.ts";
import { cutUp, ellipsis, segment, widthOf, wrap, type Layout, type StyledLine } from "./styled-text.ts";

/** Something to say of a line. */
export interface Notice {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly place?: Place;
  /** The line's text. */
  readonly excerpt?: string;
}

const longestExcerpt = 300;
const leastAfterCaret = 12;

export function describePlace({ file, line, column }: Place, cwd: string): string {
  const near = isAbsolute(file) ? relative(cwd, file) : file;
  return `${near.startsWith("../../") ? file : near}:${line}${column === undefined ? "" : `:${column}`}`;
}

/** One row of text, which is cut short at the width. */
export function clip(line: StyledLine, width: number): StyledLine {
  const room = Math.min(width, longestExcerpt);
  const short = line.map((part) => ({ ...part, text: part.text.slice(0, 2 * room) }));
  return cutUp(short, room).length === 1 ? short : [...cutUp(short, room - 1)[0], ellipsis];
}

function layOutExcerpt(excerpt: string, column: number | undefined, width: number): StyledLine[] {
  const spaced = excerpt.replaceAll("\t", " ");
  const before = decodeText(encodeText(spaced).slice(0, (column ?? 1) - 1));
  const room = Math.min(width, longestExcerpt);
  const indentation = before.search(/\S|$/);
  const isCaretInView = before.length + leastAfterCaret <= room;
  const hidden = isCaretInView ? indentation : before.length - Math.floor(room / 3);
  const opening = hidden > indentation ? "  …" : "  ";
  const line = clip([segment(opening + spaced.slice(hidden))], width);
  const caret = " ".repeat(widthOf(segment(opening + before.slice(hidden)).text));
  return column === undefined ? [line] : [line, [{ text: caret }, { text: "^", style: "note" }]];
}

export function layOutNotice(
  { severity, message, place, excerpt }: Notice,
  { width, cwd }: Layout,
): StyledLine[] {
  const heading = [
    ...(place ? [segment(`${describePlace(place, cwd)}: `, "strong")] : []),
    segment(`${severity}:`, severity),
    segment(` ${message}`, "strong"),
  ];
  return [
    ...wrap(heading, width),
    ...(excerpt === undefined ? [] : layOutExcerpt(excerpt, place?.column, width)),
  ];
}

export function noticeOf(finding: Finding, severity: Notice["severity"]): Notice {
  return {
    severity,
    message: `${finding.message} [${finding.rule}]`,
    place: finding,
    excerpt: finding.excerpt,
  };
}
