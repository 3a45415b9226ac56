// Finds the patterns that do not mean what they seem to.
import type { ByteString } from "../../support/bytes.ts";
import { escapesAndBrackets, findBlocks } from "../syntax/blocks.ts";
import type { Head } from "./heads.ts";
import type { LintedFile, Slip } from "./linted-file.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** What each of Perl's classes is inside a POSIX bracket. */
const perlClasses: Readonly<Record<string, string>> = { d: "0-9", w: "[:alnum:]_", s: "[:space:]" };

/** Finding the blocks of a malformed line takes time by the square of its length. */
const longestLine = 10_000;
const suspectText = /\\[bdwsDWS]|\}\}\}/g;

/** The token as POSIX would have it. Undefined if there is no such token. */
function inPosix(token: ByteString): ByteString | undefined {
  if (token === "\\b") return undefined;
  if (token.startsWith("[")) {
    const spelt = token.replace(/\\(.)/g, (escape, letter: string) => perlClasses[letter] ?? escape);
    return /^(?:[^\\]|\\[^DWS])*$/.test(spelt) || spelt === token ? spelt : undefined;
  }
  const members = perlClasses[token[1].toLowerCase()];
  return members === undefined ? token : `[${token[1] in perlClasses ? "" : "^"}${members}]`;
}

function perlClassesIn(regex: ByteString, offset: number): Slip[] {
  return [...regex.matchAll(escapesAndBrackets)].flatMap(({ 0: token, index }): Slip[] => {
    const replacement = inPosix(token);
    if (replacement === token) return [];
    const letter = /\\([bdws])/i.exec(token)?.[1];
    const spelling = token === "\\b" ? "[[:<:]]' or '[[:>:]]" : replacement;
    const advice = spelling === undefined ? "" : `; write '${spelling}'`;
    const message = `'\\${letter}' is just the letter ${letter} in FileCheck's regular expressions${advice}`;
    return [
      { rule: "perl-class", start: offset + index, end: offset + index + token.length, message, replacement },
    ];
  });
}

/** `block` is a `{{…}}` with one more brace after it. */
function earlyEndOf(block: ByteString, start: number): Slip[] {
  const regex = block.slice(2, -2);
  const bare = regex.replace(escapesAndBrackets, "x");
  if (!/\{\d+(?:,\d*)?$|\\$/.test(bare)) return [];
  const replacement = `{{(${regex}})}}`;
  const message = `the first '}}' of '}}}' ends the regular expression; write '${replacement}'`;
  return [{ rule: "early-regex-end", start, end: start + block.length + 1, message, replacement }];
}

function slipsInPattern(pattern: ByteString, offset: number): Slip[] {
  return findBlocks(pattern).flatMap(({ start, end, regex }) => {
    if (!regex) return [];
    const isCut = pattern[start] === "{" && pattern[end] === "}";
    return [
      ...(isCut ? earlyEndOf(pattern.slice(start, end), offset + start) : []),
      ...perlClassesIn(pattern.slice(regex.start, regex.end), offset + regex.start),
    ];
  });
}

export function findRegexSlips(file: LintedFile, vocabulary: Vocabulary): Slip[] {
  const { text } = file;
  const slips: Slip[] = [];
  if (!text.includes("\\") && !text.includes("}}}")) return slips;
  suspectText.lastIndex = 0;
  for (let found; (found = suspectText.exec(text));) {
    const { start, end } = file.lineAround(found.index);
    const word = end - start > longestLine ? undefined : vocabulary.firstLiveWord(text.slice(start, end));
    if (word?.kind === "directive")
      slips.push(...slipsInPattern(text.slice(start + word.end, end), start + word.end));
    suspectText.lastIndex = end;
  }
  return slips;
}

/** `heads` are directives. */
export function findEmptyPatterns(file: LintedFile, heads: readonly Head[], vocabulary: Vocabulary): Slip[] {
  return heads.flatMap(({ word, start }): Slip[] => {
    const end = start + word.length;
    const pattern = file.text.slice(end + 1, file.lineAround(start).end);
    const isEmptyNext = word.endsWith("-NEXT") && pattern.trim() === "";
    if (!isEmptyNext || vocabulary.directiveIn(file.lineText(start)) !== word) return [];
    const replacement = word.replace(/NEXT$/, "EMPTY");
    const message = `'${word}:' needs a pattern; to match an empty line, write '${replacement}:'`;
    return [{ rule: "empty-pattern", start, end, message, replacement }];
  });
}
