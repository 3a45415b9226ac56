import type { ByteString } from "../../support/bytes.ts";
import type { Span } from "../../support/diagnostic.ts";
import { editDistance } from "../../support/edit-distance.ts";
import { isBlank } from "../ascii.ts";
import { spellAsRegex, type Pattern } from "../syntax/pattern.ts";
import type { InputText } from "./input-text.ts";

// These figures decide LLVM's guess, so they decide ours.
const windowLength = 4096;
const workLimit = windowLength * 2048;
const worstScore = 50;
const linesPerEdit = 100;

function exampleOf(pattern: Pattern): ByteString {
  const [first] = pattern.pieces;
  return pattern.pieces.length === 1 && first.kind === "literal" ? first.text : spellAsRegex(pattern);
}

/** Where, early in the range, the text most resembles the pattern, unless that is the range's start. */
export function guessIntendedMatch(pattern: Pattern, input: InputText, range: Span): number | undefined {
  const example = exampleOf(pattern);
  const length = Math.min(windowLength, range.end - range.start);
  if (length * example.length > workLimit) return undefined;

  const text = input.slice(range.start, Math.min(range.end, range.start + length + example.length));
  let best = { offset: 0, score: worstScore };
  let lineStart = 0;
  for (const [linesPassed, line] of text.split("\n").entries()) {
    // A line feed is a candidate too: an empty one, which counts as part of the next line.
    for (let column = 0; column <= line.length && lineStart + column < length; column++) {
      if (isBlank(line.charCodeAt(column))) continue;
      const penalty = (column === line.length ? linesPassed + 1 : linesPassed) / linesPerEdit;
      if (penalty > best.score) break;
      const limit = Math.floor(best.score - penalty + 1 / (2 * linesPerEdit));
      const score = editDistance(line.slice(column, column + example.length), example, limit) + penalty;
      if (score < best.score) best = { offset: lineStart + column, score };
    }
    lineStart += line.length + 1;
  }
  return best.offset === 0 ? undefined : range.start + best.offset;
}
