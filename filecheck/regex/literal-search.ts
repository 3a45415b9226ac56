import type { ByteString } from "../../support/bytes.ts";

/** Most matches start within this many bytes. */
const nearby = 512;
/** A search for one byte is faster than one for the literal, if it gets at least this far. */
const worthwhileLeap = 128;

/** Leaps from one occurrence of a byte of the literal to the next, and tries its other bytes until one is rare. */
function indexOfDistant(text: ByteString, literal: ByteString, start: number): number {
  let from = start;
  let probe = 0;
  for (let leaps = 0; leaps < 2 * literal.length + (from - start) / worthwhileLeap; leaps++) {
    const found = text.indexOf(literal[probe], from + probe);
    if (found < 0) return -1;
    const candidate = found - probe;
    if (text.startsWith(literal, candidate)) return candidate;
    if (candidate - from < worthwhileLeap) probe = (probe + 1) % literal.length;
    from = candidate + 1;
  }
  return text.indexOf(literal, from);
}

/** Where the literal first occurs whole between `from` and `end`, or -1. */
export function indexOfWithin(text: ByteString, literal: ByteString, from: number, end: number): number {
  if (from + literal.length > end) return -1;
  const nearEnd = Math.min(end, from + nearby + literal.length);
  // A slice shares its parent's bytes, and is the only way to make `indexOf` stop early.
  const found = text.slice(0, nearEnd).indexOf(literal, from);
  return found >= 0 || nearEnd === end ? found : indexOfDistant(text.slice(0, end), literal, from + nearby);
}
