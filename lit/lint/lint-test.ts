import { dirname, resolve } from "node:path";
import type { Finding } from "../../filecheck/lint/finding.ts";
import { findHeads } from "../../filecheck/lint/heads.ts";
import { findCheckSlips, lintCheckFile, vocabularyFor } from "../../filecheck/lint/lint-checks.ts";
import { LintedFile, type Slip } from "../../filecheck/lint/linted-file.ts";
import { findRegexSlips } from "../../filecheck/lint/patterns.ts";
import type { Vocabulary } from "../../filecheck/lint/vocabulary.ts";
import { groupBy } from "../../support/group-by.ts";
import { isWithin } from "../../support/paths.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import { readTest } from "../script/read-test.ts";
import type { ScriptLine } from "../shell/script.ts";
import { findFeatureSlips } from "./features.ts";
import { checkFileOf, defaultPrefixes, fileCheckCalls, type FileCheckCall } from "./filecheck-calls.ts";
import { findKeywordSlips } from "./keywords.ts";
import { scriptOf } from "./script-of.ts";
import { TestRuns, writtenCommands } from "./test-runs.ts";

/** Most tests name no prefix, and the lint is a part of every run. */
const usualVocabulary = vocabularyFor(defaultPrefixes, []);

function vocabularyOf(calls: readonly FileCheckCall[]): Vocabulary {
  const isUsual = (call: FileCheckCall): boolean =>
    call.prefixes === defaultPrefixes && call.commentPrefixes.length === 0;
  if (calls.length > 0 && calls.every(isUsual)) return usualVocabulary;
  const prefixes = new Set<string>();
  const commentPrefixes = new Set<string>();
  for (const call of calls) {
    for (const prefix of call.prefixes) prefixes.add(prefix);
    for (const prefix of call.commentPrefixes) commentPrefixes.add(prefix);
  }
  return vocabularyFor([...prefixes], [...commentPrefixes]);
}

/** The check file of a call, if that is another of the suite's files, and not this test or one that it writes. */
function otherCheckFile(test: Test, call: FileCheckCall, source: string): string | undefined {
  // Nearly every call starts with the test itself, and needs no parsing.
  const name =
    call.text.startsWith(source, 1) && (call.text[source.length + 1] ?? " ") === " "
      ? source
      : checkFileOf(call);
  if (name === undefined || name === source || name.startsWith("%")) return undefined;
  const { tempBase, cwd } = pathsOf(test);
  const path = resolve(cwd, name);
  const isSource = isWithin(test.suite.sourceRoot, path) && !isWithin(dirname(tempBase), path);
  return isSource && path !== source ? path : undefined;
}

/** The commands that misspelt RUN lines were meant to have. */
function intendedCommands({ text }: LintedFile, slips: readonly Slip[]): string[] {
  const between = [...slips, undefined].map((slip, index) =>
    text.slice(slips[index - 1]?.end ?? 0, slip?.start),
  );
  return writtenCommands(between.join("RUN:"));
}

function lintOwnFile(
  file: LintedFile,
  calls: readonly FileCheckCall[],
  runs: TestRuns,
  features: readonly string[],
): Finding[] {
  let vocabulary = vocabularyOf(calls);
  let heads = findHeads(file.text, vocabulary);
  if (heads.others.length === 0 && heads.blank.length === 0)
    return file.findings(findRegexSlips(file, vocabulary));
  const keywordSlips = findKeywordSlips(file, heads.others, vocabulary, features);
  if (keywordSlips.length > 0) {
    // The prefixes of a misspelt RUN line are not each a finding of their own.
    const deadRuns = keywordSlips.filter(({ keyword }) => keyword === "RUN");
    vocabulary = vocabularyOf([...calls, ...fileCheckCalls(intendedCommands(file, deadRuns))]);
    const taken = new Set(keywordSlips.map(({ start }) => start));
    const found = findHeads(file.text, vocabulary);
    heads = {
      ...found,
      others: found.others.filter(({ start }) => !taken.has(start)),
    };
  }
  return file.findings([
    ...keywordSlips,
    ...findFeatureSlips(file, heads.others, features),
    ...findCheckSlips(file, heads, vocabulary, runs),
  ]);
}

/** Finds the dead lines of a test and of the check files that it names. */
export function lintTest(
  test: Test,
  script: readonly ScriptLine[] | undefined = scriptOf(test),
  text = readTest(sourcePath(test)) ?? "",
): Finding[] {
  const source = sourcePath(test);
  const file = new LintedFile(source, text);
  const commands = script?.map(({ command }) => command) ?? writtenCommands(file.text);
  // The calls that read no other check file come under undefined.
  const calls = groupBy(fileCheckCalls(commands), (call) => otherCheckFile(test, call, source));
  const runs = new TestRuns(file.text, commands, script !== undefined);
  let findings = lintOwnFile(file, calls.get(undefined) ?? [], runs, test.config.features);
  // Other tests may read these files too, with prefixes of their own.
  for (const [path, own] of calls) {
    if (path)
      findings = findings.concat(
        lintCheckFile(new LintedFile(path, readTest(path) ?? ""), vocabularyOf(own)),
      );
  }
  return findings;
}
