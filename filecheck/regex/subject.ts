import type { ByteString } from "../../support/bytes.ts";
import { isNameCharacter, lineFeed } from "../ascii.ts";
import type { Anchor } from "./tree.ts";

/** The range of a text that is searched. Nothing outside it has any effect on a match. */
export interface Subject {
  /** In lower case, when case is ignored. */
  readonly text: ByteString;
  /** The text as written: back-references never ignore case. */
  readonly original: ByteString;
  readonly start: number;
  readonly end: number;
}

export interface Match {
  readonly start: number;
  readonly end: number;
  /** Capture n spans from `captures[2 * n]` to `captures[2 * n + 1]`. */
  readonly captures: readonly number[];
}

function isWordAt({ text, start, end }: Subject, position: number): boolean {
  return position >= start && position < end && isNameCharacter(text.charCodeAt(position));
}

export function anchorHolds(anchor: Anchor, subject: Subject, position: number): boolean {
  switch (anchor) {
    case "lineStart":
      return position === subject.start || subject.text.charCodeAt(position - 1) === lineFeed;
    case "lineEnd":
      return position === subject.end || subject.text.charCodeAt(position) === lineFeed;
    case "wordStart":
      return isWordAt(subject, position) && !isWordAt(subject, position - 1);
    case "wordEnd":
      return isWordAt(subject, position - 1) && !isWordAt(subject, position);
  }
}

/** Where a second copy of the text between `from` and `to` ends, if one starts at `position`; or -1. */
export function endOfCopy({ original, end }: Subject, from: number, to: number, position: number): number {
  if (position + to - from > end) return -1;
  for (let index = from; index < to; index++, position++) {
    if (original.charCodeAt(index) !== original.charCodeAt(position)) return -1;
  }
  return position;
}
