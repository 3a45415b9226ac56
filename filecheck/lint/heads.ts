// A directive stands first in its comment, so the first words of comments are all that needs a second look.
// This runs over every test of every run, and most files leave it with no word at all.
import { byteOrderMark, type ByteString } from "../../support/bytes.ts";
import { escapeRegex } from "../../support/escape-regex.ts";
import { isLowerCase, space } from "../ascii.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The first word of a comment. */
export interface Head {
  readonly word: ByteString;
  readonly start: number;
}

export interface Heads {
  /** The words that start neither a directive, nor a RUN line, nor an ordinary sentence. */
  readonly others: readonly Head[];
  /** The directives that may have no pattern. */
  readonly blank: readonly Head[];
  /** The names of the directives. */
  readonly directives: ReadonlySet<ByteString>;
}

const colon = 58;
const mostHeadsOfLine = 4;
const commonLeaders = [";", "#", "//"];
const scanners = new Map<string, RegExp>();
const commonScanner = scannerFor([]);

/** What opens the comment that the first use of a word stands in: "" for nothing, or undefined if it is unclear. */
function leaderOf(text: ByteString, word: ByteString | undefined): ByteString | undefined {
  const at = word === undefined ? -1 : text.indexOf(word);
  if (at < 0) return undefined;
  const before = text.slice(text.lastIndexOf("\n", at) + 1, at);
  return before && /^(?:\xef\xbb\xbf)?[ \t]*([!-/:-@[-^`{-~]{0,4})[ \t]*$/.exec(before)?.[1];
}

function scannerFor(leaders: readonly ByteString[]): RegExp {
  const key = leaders.length + leaders.join(" ");
  let scanner = scanners.get(key);
  if (!scanner) {
    const all = [...commonLeaders, ...leaders].map(
      (leader) => escapeRegex(leader) || `^(?:${byteOrderMark})?`,
    );
    scanner = new RegExp(`(?:${all.join("|")})[ \\t]*([A-Za-z][\\w-]*)`, "gm");
    scanners.set(key, scanner);
  }
  return scanner;
}

function isUnusual(leader: ByteString | undefined): leader is ByteString {
  return leader !== undefined && !commonLeaders.includes(leader);
}

/** Knows the usual comments, and those that the file's own RUN lines and directives stand in. */
function scannerOf(text: ByteString, { prefixes }: Vocabulary): RegExp {
  const [ofRun, ofCheck] = [leaderOf(text, "RUN:"), leaderOf(text, prefixes[0])];
  // With nothing to go by, a directive may start its line as well as a comment.
  if (ofRun === undefined && ofCheck === undefined) return scannerFor(["", "--", "/*"]);
  return isUnusual(ofRun) || isUnusual(ofCheck)
    ? scannerFor([ofRun, ofCheck].filter(isUnusual))
    : commonScanner;
}

/** Where the line's line feed is, or else the end of the text. */
function lineEndAfter(text: ByteString, offset: number): number {
  const lineFeed = text.indexOf("\n", offset);
  return lineFeed < 0 ? text.length : lineFeed;
}

/** Each head costs a look at its whole line, so only a line's first few count. */
function fillsLine(text: ByteString, heads: readonly Head[], end: number): boolean {
  const earlier = heads.at(-mostHeadsOfLine);
  return earlier !== undefined && text.lastIndexOf("\n", end) < earlier.start;
}

export function findHeads(text: ByteString, vocabulary: Vocabulary): Heads {
  const scanner = scannerOf(text, vocabulary);
  const others: Head[] = [];
  const blank: Head[] = [];
  const directives = new Set<ByteString>();
  scanner.lastIndex = 0;
  for (let found; (found = scanner.exec(text));) {
    const word = found[1];
    const end = scanner.lastIndex;
    const hasColon = text.charCodeAt(end) === colon;
    if (hasColon && word === "RUN") {
      scanner.lastIndex = lineEndAfter(text, end);
    } else if (hasColon && (directives.has(word) || vocabulary.isDirective(word))) {
      const lineEnd = (scanner.lastIndex = lineEndAfter(text, end));
      directives.add(word);
      if (lineEnd === end + 1 || text.charCodeAt(lineEnd - 1) <= space)
        blank.push({ word, start: end - word.length });
    } else if (hasColon || !isLowerCase(text.charCodeAt(end - 1)) || vocabulary.prefixes.includes(word)) {
      others.push({ word, start: end - word.length });
      if (fillsLine(text, others, end)) scanner.lastIndex = lineEndAfter(text, end);
    }
  }
  return { others, blank, directives };
}
