import type { ByteString } from "../../support/bytes.ts";
import { lowerCase } from "./byte-set.ts";
import { Candidates } from "./candidates.ts";
import { ChainSearch } from "./chain-search.ts";
import { Chain } from "./chain.ts";
import { indexOfWithin } from "./literal-search.ts";
import { isFixed, mayHoldLineFeed, type Piece } from "./pieces.ts";
import type { Match, Subject } from "./subject.ts";
import { patternTree, searchTree } from "./tree-search.ts";

const none: readonly never[] = [];

// One input is searched many times over, and is put in lower case only once.
let lastFolded: { original: ByteString; readonly text: ByteString } | undefined;

function folded(original: ByteString): ByteString {
  // A run's searches follow each other without a pause, and a large input must not outlive its run.
  if (!lastFolded) queueMicrotask(() => (lastFolded = undefined));
  if (lastFolded?.original !== original) lastFolded = { original, text: lowerCase(original) };
  // An equal text from another run would be compared byte by byte each time; the same one is not.
  lastFolded.original = original;
  return lastFolded.text;
}

function fixedText(pieces: readonly Piece[], supplied: readonly ByteString[]): ByteString {
  if (pieces.length === 1 && pieces[0].kind === "literal") return pieces[0].text;
  let text = "";
  let suppliedCount = 0;
  for (const piece of pieces) text += piece.kind === "literal" ? piece.text : supplied[suppliedCount++];
  return text;
}

/** A pattern, matched as POSIX says: leftmost, then longest, and with `.` and `[^x]` kept to one line. */
export class Matcher {
  readonly pieces: readonly Piece[];
  private readonly ignoreCase: boolean;
  private readonly isFixed: boolean;
  private hasPieceAcrossLines: boolean | undefined = undefined;

  constructor(pieces: readonly Piece[], ignoreCase = false) {
    this.pieces = pieces;
    this.ignoreCase = ignoreCase;
    this.isFixed = isFixed(pieces);
  }

  /** Whether a match may hold a line feed. */
  spansLines(supplied: readonly ByteString[]): boolean {
    return (
      (this.hasPieceAcrossLines ??= this.pieces.some(mayHoldLineFeed)) ||
      supplied.some((text) => text.includes("\n"))
    );
  }

  /** The first match between `start` and `end`, which count as the start and the end of a line. */
  find(
    original: ByteString,
    start: number,
    end: number,
    supplied: readonly ByteString[] = none,
  ): Match | undefined {
    const { pieces, ignoreCase } = this;
    const text = ignoreCase ? folded(original) : original;
    if (this.isFixed) {
      const fixed = fixedText(pieces, supplied);
      const literal = ignoreCase ? lowerCase(fixed) : fixed;
      const found = indexOfWithin(text, literal, start, end);
      return found < 0 ? undefined : { start: found, end: found + literal.length, captures: none };
    }

    const subject: Subject = { text, original, start, end };
    const chain = new Chain(pieces, supplied, ignoreCase);
    const candidates = new Candidates(chain.steps, subject);
    let from: number;
    if (chain.isSearchable) {
      const search = new ChainSearch(chain, subject);
      const match = search.find(candidates);
      if (match) return match;
      from = search.abandonedAt;
    } else {
      from = candidates.next(start);
    }
    const tree = from < 0 ? undefined : patternTree(pieces, supplied, ignoreCase);
    return tree && searchTree(tree, subject, candidates, from);
  }
}
