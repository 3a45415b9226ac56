// Finds the lines that were meant for the runner, and that it passes over.
import type { Head } from "../../filecheck/lint/heads.ts";
import type { LintedFile, Slip } from "../../filecheck/lint/linted-file.ts";
import { isProse } from "../../filecheck/lint/prose.ts";
import type { Vocabulary } from "../../filecheck/lint/vocabulary.ts";
import type { ByteString } from "../../support/bytes.ts";
import { isOneSlipApart } from "../../support/edit-distance.ts";
import { keywords } from "../script/directives.ts";
import { isKnownFeature } from "./features.ts";

export interface KeywordSlip extends Slip {
  /** The one that was meant. */
  readonly keyword: string;
}

type Evidence = (text: ByteString, file: LintedFile, offset: number, features: readonly string[]) => boolean;

const isCommand: Evidence = (text, file, offset) => {
  if (/RUN:.*\\$/.test(file.lineBefore(offset))) return true;
  if (/%[sStTp]\b|%\{|\bFileCheck\b.*-|\| *FileCheck/.test(text))
    return !isProse(text.replace(/["'].*["']/, ""));
  return (
    !isProse(text) && (text.endsWith("\\") || /RUN:/.test(file.lineBefore(offset) + file.lineAfter(offset)))
  );
};

const isCondition: Evidence = (text, _file, _offset, features) => {
  const names = text.split(/\s*(?:,|&&|\|\|)\s*/).map((operand) => operand.replace(/^[!(\s]+|[)\s]+$/g, ""));
  const isFeature = (name: string): boolean =>
    name === "*" || features.includes(name) || isKnownFeature(name);
  return names.every((name) => /^[-+=.*{}\w]+$/.test(name)) && names.some(isFeature);
};

const isDefinition: Evidence = (text) => /^%\{[-:\w]+\}\s*=/.test(text);

/** Each keyword, with what tells its text from a remark. */
const evidenceFor: Readonly<Record<string, Evidence>> = {
  RUN: isCommand,
  REQUIRES: isCondition,
  UNSUPPORTED: isCondition,
  XFAIL: isCondition,
  DEFINE: isDefinition,
  REDEFINE: isDefinition,
};

const names = Object.keys(evidenceFor);

/** `hasColon` allows for a slip in the word. Without one, the colon is the slip. */
function keywordLike(word: ByteString, hasColon: boolean): string | undefined {
  if (!hasColon) return Object.hasOwn(evidenceFor, word) ? word : undefined;
  const upper = word.toUpperCase();
  return (
    names.find((name) => name === upper) ?? names.find((name) => word === upper && isOneSlipApart(word, name))
  );
}

export function findKeywordSlips(
  file: LintedFile,
  heads: readonly Head[],
  vocabulary: Vocabulary,
  features: readonly string[],
): KeywordSlip[] {
  const slips: KeywordSlip[] = [];
  for (const { word, start } of heads) {
    const wordEnd = start + word.length;
    const hasColon = file.text[wordEnd] === ":";
    const keyword = hasColon && Object.hasOwn(evidenceFor, word) ? undefined : keywordLike(word, hasColon);
    if (keyword === undefined) continue;

    const line = file.lineText(start);
    const [, ending, text] =
      /^([ \t]*:|;|)(.*)$/s.exec(file.text.slice(wordEnd, file.lineAround(start).end)) ?? [];
    const isLive = line.search(keywords) >= 0 || vocabulary.directiveIn(line) === word;
    if (
      isLive ||
      !/^[ \t]|^$/.test(ending ? "" : text) ||
      !evidenceFor[keyword](text.trim(), file, start, features)
    )
      continue;
    // An X is how people turn a line off, and turning it on again is for them to decide.
    const isTurnedOff = word.includes("X") && !keyword.includes("X");
    if (isTurnedOff && file.isAcknowledged(start)) continue;
    const message = `'${word}${ending}' is ignored by the runner; did you mean '${keyword}:'?`;
    const replacement = isTurnedOff ? undefined : `${keyword}:`;
    slips.push({
      rule: "misspelt-keyword",
      keyword,
      start,
      end: wordEnd + ending.length,
      message,
      replacement,
    });
  }
  return slips;
}
