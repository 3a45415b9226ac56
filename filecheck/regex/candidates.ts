import type { ByteString } from "../../support/bytes.ts";
import { lineFeed } from "../ascii.ts";
import { indexOfWithin } from "./literal-search.ts";
import { spansLines, type Step } from "./steps.ts";
import type { Subject } from "./subject.ts";

export interface StartFinder {
  /** The first place from `position` on where a match may start, or -1. */
  next(position: number): number;
}

/** Finds starts by a pattern's first byte and its longest literal. */
export class Candidates implements StartFinder {
  private readonly subject: Subject;
  /** The first step that takes any text, if it must. */
  private readonly opening: Step | undefined;
  /** The longest literal that starts on the first line of every match. */
  private readonly landmark: ByteString = "";
  /** Every position from `searchedFrom` to `landmarkPosition` has the landmark ahead on its line. */
  private landmarkPosition = -1;
  private searchedFrom = 0;

  constructor(steps: readonly Step[], subject: Subject) {
    this.subject = subject;
    let opening: Step | undefined;
    for (const step of steps) {
      if (step.kind !== "anchor") opening ??= step;
      if (step.text.length > this.landmark.length) this.landmark = step.text;
      if (spansLines(step)) break;
    }
    this.opening = opening && opening.min > 0 ? opening : undefined;
  }

  next(position: number): number {
    const { text, end } = this.subject;
    if (this.landmark === "") return position > end ? -1 : this.nextOpening(position, end);
    for (;;) {
      if (position > this.landmarkPosition || position < this.searchedFrom) {
        const found = indexOfWithin(text, this.landmark, position, end);
        if (found < 0 || this.landmark === this.opening?.text) return found;
        this.landmarkPosition = found;
        position = this.searchedFrom = lineStart(text, found, position);
      }
      const candidate = this.nextOpening(position, this.landmarkPosition);
      if (candidate >= 0) return candidate;
      position = this.landmarkPosition + 1;
    }
  }

  private nextOpening(position: number, last: number): number {
    const { opening } = this;
    if (!opening) return position;
    const { text, end } = this.subject;
    const stop = Math.min(last + 1, end);
    if (opening.kind === "literal") {
      const first = opening.text.charCodeAt(0);
      while (position < stop && text.charCodeAt(position) !== first) position++;
    } else {
      const { set } = opening;
      while (position < stop && set[text.charCodeAt(position)] === 0) position++;
    }
    return position < stop ? position : -1;
  }
}

function lineStart(text: ByteString, position: number, earliest: number): number {
  while (position > earliest && text.charCodeAt(position - 1) !== lineFeed) position--;
  return position;
}
