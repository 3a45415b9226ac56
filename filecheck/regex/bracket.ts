import type { Cursor } from "../../support/cursor.ts";
import { lineFeed } from "../ascii.ts";
import { classRanges, namedByte } from "./byte-names.ts";
import { lowerCaseByte, type ByteSet } from "./byte-set.ts";
import { Cache } from "./cache.ts";
import { RegexSyntaxError } from "./tree.ts";

const unbalanced = "brackets ([ ]) not balanced";
const badClass = "invalid character class";
const badElement = "invalid collating element";
const badRange = "invalid character range";

const sharedSets = new Cache<ByteSet>();

/** Ranges are ordered as LLVM orders them, by C's signed `char`. */
function signed(character: string): number {
  return (character.charCodeAt(0) << 24) >> 24;
}

function requireMore(cursor: Cursor): void {
  if (cursor.atEnd) throw new RegexSyntaxError(unbalanced);
}

function readNamedByte(cursor: Cursor, closer: string): string {
  const end = cursor.text.indexOf(closer, cursor.offset);
  if (end < 0) throw new RegexSyntaxError(unbalanced);
  const byte = namedByte(cursor.text.slice(cursor.offset, end));
  if (byte === undefined) throw new RegexSyntaxError(badElement);
  cursor.offset = end + closer.length;
  return byte;
}

function readClass(cursor: Cursor): string {
  requireMore(cursor);
  const ranges = classRanges.get(cursor.takeMatch(/[a-z]+/iy));
  if (ranges === undefined) throw new RegexSyntaxError(badClass);
  requireMore(cursor);
  if (!cursor.accept(":]")) throw new RegexSyntaxError(badClass);
  return ranges;
}

function readEndpoint(cursor: Cursor): string {
  requireMore(cursor);
  return cursor.accept("[.") ? readNamedByte(cursor, ".]") : cursor.take();
}

/** Returns the first and the last character of each range in the term. */
function readTerm(cursor: Cursor): string {
  if (cursor.sees("-")) throw new RegexSyntaxError(badRange);
  if (cursor.accept("[:")) return readClass(cursor);
  if (cursor.accept("[=")) {
    if (cursor.sees("-") || cursor.sees("]")) throw new RegexSyntaxError(badElement);
    return readNamedByte(cursor, "=]").repeat(2);
  }
  const first = readEndpoint(cursor);
  const isRange = cursor.peek(1) !== "" && cursor.peek(1) !== "]" && cursor.accept("-");
  const last = isRange ? readEndpoint(cursor) : first;
  if (signed(first) > signed(last)) throw new RegexSyntaxError(badRange);
  return first + last;
}

function setOfRanges(ranges: string, negated: boolean, ignoreCase: boolean): ByteSet {
  const set = new Uint8Array(256).fill(negated ? 1 : 0);
  for (let index = 0; index < ranges.length; index += 2) {
    for (let code = signed(ranges[index]); code <= signed(ranges[index + 1]); code++) {
      set[ignoreCase ? lowerCaseByte(code & 0xff) : code & 0xff] = negated ? 0 : 1;
    }
  }
  if (negated) set[lineFeed] = 0;
  return set;
}

/** Reads what follows a `[`. When case is ignored, the set is one for lower-case text. */
export function readBracket(cursor: Cursor, ignoreCase: boolean): ByteSet {
  const negated = cursor.accept("^");
  let ranges = cursor.sees("]") || cursor.sees("-") ? cursor.take().repeat(2) : "";
  while (!cursor.accept("]")) {
    ranges += cursor.sees("-]") ? cursor.take().repeat(2) : readTerm(cursor);
  }
  return sharedSets.get(`${Number(negated)}${Number(ignoreCase)}${ranges}`, () =>
    setOfRanges(ranges, negated, ignoreCase),
  );
}
