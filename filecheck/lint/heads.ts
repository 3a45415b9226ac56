// A directive stands first in its comment, so the first words of comments are all that needs a second look.
// This runs over every test of every run, and most files leave it with no word at all.
import type { ByteString } from "../../support/bytes.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** The first word of a comment. */
export interface Head {
  readonly word: ByteString;
  readonly start: number;
}

export interface Heads {
  /** The words that start no directive. */
  readonly others: readonly Head[];
  /** The directives that may have no pattern. */
  readonly blank: readonly Head[];
  /** The names of the directives. */
  readonly directives: ReadonlySet<ByteString>;
}

const scanners = new Map<ByteString, RegExp>();
const colon = 58;

/** What opens the comment that the first use of a word stands in: "" for nothing, or undefined if it is unclear. */
function leaderOf(text: ByteString, word: ByteString): ByteString | undefined {
  const at = text.indexOf(word);
  if (at < 0) return undefined;
  const before = text.slice(text.lastIndexOf("\n", at) + 1, at);
  return /^(?:\xef\xbb\xbf)?[ \t]*([!-/:-@[-^`{-~]{0,4})[ \t]*$/.exec(before)?.[1];
}

function scannerFor(leaders: readonly ByteString[]): RegExp {
  const key = leaders.join(" ") + leaders.length;
  let scanner = scanners.get(key);
  if (!scanner) {
    const own = leaders.map((leader) => (leader ? leader.replace(/./g, "\\$&") : "^(?:\xef\xbb\xbf)?"));
    scanner = new RegExp(`(?:${["[;#]", "//", ...own].join("|")})[ \\t]*([A-Za-z][\\w-]*)`, "gm");
    scanners.set(key, scanner);
  }
  return scanner;
}

function unusualLeaders(text: ByteString, { prefixes }: Vocabulary): ByteString[] {
  const found = [leaderOf(text, "RUN:"), prefixes.length > 0 ? leaderOf(text, prefixes[0]) : undefined];
  const leaders = found.filter((leader) => leader !== undefined);
  // With nothing to go by, a directive may start its line as well as a comment.
  return leaders.length === 0 ? ["", "--", "/*"] : leaders.filter((leader) => !/(?:[;#]|\/\/)$/.test(leader));
}

export function findHeads(text: ByteString, vocabulary: Vocabulary): Heads {
  const scanner = scannerFor(unusualLeaders(text, vocabulary));
  const others: Head[] = [];
  const blank: Head[] = [];
  const directives = new Set<ByteString>();
  scanner.lastIndex = 0;
  for (let found; (found = scanner.exec(text));) {
    const word = found[1];
    const end = scanner.lastIndex;
    const isDirective =
      text.charCodeAt(end) === colon && (directives.has(word) || vocabulary.isDirective(word));
    if (!isDirective) {
      others.push({ word, start: end - word.length });
      continue;
    }
    directives.add(word);
    const lineEnd = text.indexOf("\n", end) + 1 || text.length + 1;
    const last = text.charCodeAt(lineEnd - 2);
    if (last <= 32 || last === colon) blank.push({ word, start: end - word.length });
    scanner.lastIndex = lineEnd - 1;
  }
  return { others, blank, directives };
}
