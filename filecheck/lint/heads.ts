// A directive stands first in its comment, so the first words of comments are all that needs a second look.
// This runs over every test of every run, and most files leave it with no word at all.
import type { ByteString } from "../../support/bytes.ts";
import { escapeRegex } from "../../support/escape-regex.ts";
import { isLowerCase } from "../ascii.ts";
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
const commonLeaders = ["[;#]", "//"];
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
    const own = leaders.map((leader) => (leader ? escapeRegex(leader) : "^(?:\xef\xbb\xbf)?"));
    scanner = new RegExp(`(?:${[...commonLeaders, ...own].join("|")})[ \\t]*([A-Za-z][\\w-]*)`, "gm");
    scanners.set(key, scanner);
  }
  return scanner;
}

function isUnusual(leader: ByteString | undefined): leader is ByteString {
  return leader !== undefined && leader !== ";" && leader !== "#" && leader !== "//";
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
    const isRun = hasColon && word === "RUN";
    if (!isRun && !(hasColon && (directives.has(word) || vocabulary.isDirective(word)))) {
      const isOrdinary =
        !hasColon && isLowerCase(text.charCodeAt(end - 1)) && !vocabulary.prefixes.includes(word);
      if (isOrdinary) continue;
      others.push({ word, start: end - word.length });
      // Each head costs a look at its whole line.
      const earlier = others.at(-mostHeadsOfLine);
      if (!earlier || text.lastIndexOf("\n", end) > earlier.start) continue;
      scanner.lastIndex = text.indexOf("\n", end) + 1 || text.length;
      continue;
    }
    const lineEnd = text.indexOf("\n", end) + 1 || text.length + 1;
    scanner.lastIndex = lineEnd - 1;
    if (isRun) continue;
    directives.add(word);
    if (lineEnd - end === 2 || text.charCodeAt(lineEnd - 2) <= 32)
      blank.push({ word, start: end - word.length });
  }
  return { others, blank, directives };
}
