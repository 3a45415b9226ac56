import type { ByteString } from "../../support/bytes.ts";
import { defaultPrefixes } from "../syntax/prefixes.ts";
import { DeadDirectives, type OtherRuns } from "./dead-directives.ts";
import type { Finding } from "./finding.ts";
import { findHeads, type Heads } from "./heads.ts";
import type { LintedFile, Slip } from "./linted-file.ts";
import { findEmptyPatterns, findRegexSlips } from "./patterns.ts";
import { Vocabulary } from "./vocabulary.ts";

export function findCheckSlips(
  file: LintedFile,
  heads: Heads,
  vocabulary: Vocabulary,
  otherRuns: OtherRuns,
): Slip[] {
  return [
    ...new DeadDirectives(file, heads, vocabulary, otherRuns).find(),
    ...findEmptyPatterns(file, heads.blank, vocabulary),
    ...findRegexSlips(file, vocabulary),
  ];
}

export function vocabularyFor(
  prefixes: readonly ByteString[],
  commentPrefixes: readonly ByteString[],
): Vocabulary {
  return new Vocabulary(prefixes, [...commentPrefixes, ...defaultPrefixes.comment]);
}

/** The words of commands that could be prefixes: those in a list of prefixes, and those with a capital. */
export function possiblePrefixes(commands: readonly string[]): Set<ByteString> {
  const words = commands.flatMap(
    (command) => command.match(/(?<=-prefix(?:es)?[= ]["']?)[\w,-]+|(?<![\w-])[A-Z][\w-]*/g) ?? [],
  );
  return new Set(words.flatMap((list) => list.split(",")));
}

/** Lints a check file for one run, with no knowledge of which others read it. */
export function lintCheckFile(file: LintedFile, vocabulary: Vocabulary): Finding[] {
  let named: Set<ByteString> | undefined;
  const otherRuns: OtherRuns = {
    areAllKnown: () => false,
    mayEnable: (prefix) =>
      (named ??= possiblePrefixes(file.text.match(/(?:RUN|DEFINE):.*/g) ?? [])).has(prefix),
  };
  return file.findings(findCheckSlips(file, findHeads(file.text, vocabulary), vocabulary, otherRuns));
}
