import { lineFeed } from "../ascii.ts";
import { classRanges, namedByte } from "./byte-names.ts";
import { lowerCaseByte, type ByteSet } from "./byte-set.ts";
import { Cache } from "./cache.ts";
import type { Scanner } from "./scanner.ts";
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

function requireMore(scanner: Scanner): void {
  if (scanner.atEnd) throw new RegexSyntaxError(unbalanced);
}

function readNamedByte(scanner: Scanner, closer: string): string {
  const end = scanner.source.indexOf(closer, scanner.position);
  if (end < 0) throw new RegexSyntaxError(unbalanced);
  const byte = namedByte(scanner.source.slice(scanner.position, end));
  if (byte === undefined) throw new RegexSyntaxError(badElement);
  scanner.position = end + closer.length;
  return byte;
}

function readClass(scanner: Scanner): string {
  requireMore(scanner);
  const ranges = classRanges.get(scanner.takeMatch(/[a-z]+/iy));
  if (ranges === undefined) throw new RegexSyntaxError(badClass);
  requireMore(scanner);
  if (!scanner.accept(":]")) throw new RegexSyntaxError(badClass);
  return ranges;
}

function readEndpoint(scanner: Scanner): string {
  requireMore(scanner);
  return scanner.accept("[.") ? readNamedByte(scanner, ".]") : scanner.next();
}

/** Returns the first and the last character of each range in the term. */
function readTerm(scanner: Scanner): string {
  if (scanner.sees("-")) throw new RegexSyntaxError(badRange);
  if (scanner.accept("[:")) return readClass(scanner);
  if (scanner.accept("[=")) {
    if (scanner.sees("-") || scanner.sees("]")) throw new RegexSyntaxError(badElement);
    return readNamedByte(scanner, "=]").repeat(2);
  }
  const first = readEndpoint(scanner);
  const isRange = scanner.peek(1) !== "" && scanner.peek(1) !== "]" && scanner.accept("-");
  const last = isRange ? readEndpoint(scanner) : first;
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
export function readBracket(scanner: Scanner, ignoreCase: boolean): ByteSet {
  const negated = scanner.accept("^");
  let ranges = scanner.sees("]") || scanner.sees("-") ? scanner.next().repeat(2) : "";
  while (!scanner.accept("]")) {
    ranges += scanner.sees("-]") ? scanner.next().repeat(2) : readTerm(scanner);
  }
  return sharedSets.get(`${Number(negated)}${Number(ignoreCase)}${ranges}`, () =>
    setOfRanges(ranges, negated, ignoreCase),
  );
}
