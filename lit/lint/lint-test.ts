import { isAbsolute, normalize } from "node:path";
import type { Finding } from "../../filecheck/lint/finding.ts";
import { findHeads } from "../../filecheck/lint/heads.ts";
import { findCheckSlips, lintCheckFile, vocabularyFor } from "../../filecheck/lint/lint-checks.ts";
import { LintedFile } from "../../filecheck/lint/linted-file.ts";
import type { Vocabulary } from "../../filecheck/lint/vocabulary.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import type { ScriptLine } from "../shell/script.ts";
import { findFeatureSlips } from "./features.ts";
import { checkFileOf, fileCheckCalls, type FileCheckCall } from "./filecheck-calls.ts";
import { findKeywordSlips } from "./keywords.ts";
import { readTest } from "./read-file.ts";
import { scriptOf } from "./script-of.ts";
import { TestRuns, writtenCommands } from "./test-runs.ts";

function vocabularyOf(calls: readonly FileCheckCall[]): Vocabulary {
  const prefixes = new Set<string>();
  for (const call of calls) for (const prefix of call.prefixes) prefixes.add(prefix);
  return vocabularyFor(
    [...prefixes],
    calls.flatMap((call) => call.commentPrefixes),
  );
}

/** Other tests may read these files too, with prefixes of their own. */
function lintOtherCheckFiles(test: Test, calls: readonly FileCheckCall[]): Finding[] {
  const { source, tempBase, cwd } = pathsOf(test);
  const callsByFile = new Map<string, FileCheckCall[]>();
  for (const call of calls) {
    const name = checkFileOf(call);
    const path = name && normalize(isAbsolute(name) ? name : `${cwd}/${name}`);
    const isSource =
      path?.startsWith(`${test.suite.sourceRoot}/`) && !path.startsWith(tempBase.replace(/[^/]*$/, ""));
    if (path && isSource && path !== source) callsByFile.set(path, [...(callsByFile.get(path) ?? []), call]);
  }
  return [...callsByFile].flatMap(([path, own]) =>
    lintCheckFile(new LintedFile(path, readTest(path) ?? ""), vocabularyOf(own)),
  );
}

/** Finds the dead lines of a test and of the check files that it names. */
export function lintTest(test: Test, script: readonly ScriptLine[] | undefined = scriptOf(test)): Finding[] {
  const path = sourcePath(test);
  const file = new LintedFile(path, readTest(path) ?? "");
  const { features } = test.config;
  let commands = script?.map(({ command }) => command) ?? writtenCommands(file.text);
  const calls = fileCheckCalls(commands);
  let vocabulary = vocabularyOf(calls);
  let heads = findHeads(file.text, vocabulary);

  const keywordSlips = findKeywordSlips(file, heads.others, vocabulary, features);
  const deadRuns = keywordSlips.filter(({ message }) => message.endsWith("'RUN:'?"));
  if (deadRuns.length > 0) {
    // The prefixes of a misspelt RUN line are not each a finding of their own.
    let mended = file.text;
    for (const { start, end } of deadRuns.toReversed())
      mended = `${mended.slice(0, start)}RUN:${mended.slice(end)}`;
    commands = [...commands, ...writtenCommands(mended)];
    vocabulary = vocabularyOf(fileCheckCalls(commands));
    heads = findHeads(file.text, vocabulary);
  }
  const others = heads.others.filter((head) => !keywordSlips.some(({ start }) => start === head.start));
  const runs = new TestRuns(file.text, commands, script !== undefined);
  const findings = file.findings([
    ...keywordSlips,
    ...findFeatureSlips(file, others, features),
    ...findCheckSlips(file, { ...heads, others }, vocabulary, runs),
  ]);
  const elsewhere = script ? calls.filter(({ text }) => !text.trimStart().startsWith(path)) : [];
  return elsewhere.length > 0 ? [...findings, ...lintOtherCheckFiles(test, elsewhere)] : findings;
}
