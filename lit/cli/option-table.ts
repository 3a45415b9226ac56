import { choice, nonNegativeInteger, positiveInteger } from "../../support/argparse.ts";
import { OptionValueError, repeated, single, toggle, type Option } from "../../support/options.ts";
import { reporterNames, type ReporterRequest } from "../report/table.ts";
import type { NamePattern } from "../run/options.ts";
import { PythonPattern } from "../script/python/pattern.ts";
import { ScriptError } from "../script/script-error.ts";

const asWritten = (text: string): string => text;
const each = (text: string): string[] => [text];
const semicolonList = (text: string): string[] => text.split(";");
const detail = choice("off", "failed", "all");

export function namePattern(text: string): NamePattern {
  try {
    const pattern = PythonPattern.of(`(?i)${text}`);
    return (name) => pattern.occursIn(name);
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    throw new OptionValueError(`invalid regular expression: '${text}', ${error.message}`);
  }
}

function count(
  help: string,
  details: { aliases?: string[]; variable?: string } = {},
): Option<number | undefined> {
  return single(help, positiveInteger, undefined, { ...details, valueName: "n" });
}

function file(help: string, aliases?: string[]): Option<string | undefined> {
  return single(help, asWritten, undefined, { aliases, valueName: "file" });
}

function reporterRequest(text: string): ReporterRequest {
  const [name, ...path] = text.split("=");
  return { name: choice(...reporterNames)(name), file: path.join("=") || undefined };
}

const general = {
  help: toggle("Show this help", { aliases: ["h"] }),
  version: toggle("Show the version"),
  workers: count("How many tests run at once (default: one per core)", {
    aliases: ["j", "threads"],
    variable: "LIT_MAX_WORKERS",
  }),
  param: repeated("Give the configuration a parameter", each, { aliases: ["D"], valueName: "name=value" }),
  "config-prefix": single("Look for NAME.cfg.py and its kin in place of lit.cfg.py", asWritten, undefined, {
    valueName: "name",
  }),
};

const output = {
  quiet: toggle("Show only failures, errors and a terse summary", { aliases: ["q"] }),
  succinct: toggle("Show a progress bar, and result lines only for failures", { aliases: ["s"] }),
  verbose: toggle("Show the commands and output of each failure", {
    aliases: ["v"],
  }),
  "echo-all-commands": toggle("The same as -v", { aliases: ["-vv"] }),
  "show-all": toggle("Show the commands and output of every test", { aliases: ["a"] }),
  "test-output": single("Whose commands and output to show (default: off)", detail, "off" as const, {
    valueName: "off|failed|all",
  }),
  "print-result-after": single("Whose result lines to show (default: all)", detail, "all" as const, {
    valueName: "off|failed|all",
  }),
  "diagnostic-level": single(
    "The least severe messages to show (default: note)",
    choice("error", "warning", "note"),
    "note" as const,
    { valueName: "error|warning|note" },
  ),
  "terse-summary": toggle("Leave the time and the counts of successes out of the summary"),
  "no-terse-summary": toggle("Show the whole summary (default)"),
  "progress-bar": toggle("Show a progress bar"),
  "no-progress-bar": toggle("Show no progress bar (default)"),
  "relative-paths": toggle("List tests in the summary by their paths from here", { aliases: ["r"] }),
  "show-excluded": toggle("List the tests that were not selected"),
  "show-skipped": toggle("List the tests that the run did not reach"),
  "show-unsupported": toggle("List the unsupported tests"),
  "show-pass": toggle("List the tests that passed"),
  "show-flakypass": toggle("List the tests that passed when retried"),
  "show-xfail": toggle("List the tests that failed as expected"),
  display: single(
    "Explain failures and skips, or print what lit does (default: rich on a terminal)",
    choice("auto", "rich", "llvm"),
    "auto" as const,
    { valueName: "auto|rich|llvm", variable: "TSLIT_DISPLAY" },
  ),
  "why-skipped": toggle("Show the line and the feature that skipped each unsupported test"),
  "time-tests": toggle("Show the slowest tests and a histogram of the times"),
};

const reports = {
  reporter: repeated(
    `Write a report to FILE or to standard output: ${reporterNames.join(", ")}`,
    (text) => [reporterRequest(text)],
    { valueName: "name[=file]" },
  ),
  output: file("Write the results as lit's JSON", ["o"]),
  "xunit-xml-output": file("Write the results as lit's kind of JUnit XML"),
  "resultdb-output": file("Write the results as ResultDB's JSON"),
  "time-trace-output": file("Write the tests' times as a Chrome trace"),
  "report-failures-only": toggle("Leave tests that did not fail out of the reports"),
  "use-unique-output-file-name": toggle("Put a random part in each report's name, to overwrite no other"),
  merge: toggle("Run nothing: join the files that shards wrote with --reporter=results, and report on them"),
};

const execution = {
  timeout: single(
    "End a test and all its processes after this long; 0 for never",
    nonNegativeInteger,
    undefined,
    {
      valueName: "seconds",
    },
  ),
  watch: toggle("Keep running, and run again the tests that a change affects"),
  "single-process": toggle("Run the tests in this process, for a debugger"),
  isolate: toggle("Give each test a fresh worker, for in-process tools that keep state"),
  "bundled-tools": toggle("Make opt, llc and clspv-opt the bundled ones"),
  "external-utilities": toggle("Make FileCheck, count and split-file the programs on PATH, to test those"),
  path: repeated("Put a folder first on the tests' PATH", each, { valueName: "folder" }),
  "no-execute": toggle("Read the tests but run no command, and take them to pass"),
  "max-retries-per-test": count("Retries for tests whose suite and text allow none"),
  "max-failures": count("Stop after this many failures"),
  "max-time": single("Stop the run after this long", positiveInteger, undefined, { valueName: "seconds" }),
  "ignore-fail": toggle("Exit with 0 even if tests fail"),
  "skip-test-time-recording": toggle("Do not write .lit_test_times.txt"),
  "update-tests": toggle("Try to update failing tests to what the tools now do"),
  "per-test-coverage": toggle("Give each RUN line an LLVM_PROFILE_FILE of its own"),
  "gtest-sharding": toggle("Split each GoogleTest program into shards that run side by side (default)"),
  "no-gtest-sharding": toggle("Run each GoogleTest program whole"),
  vg: toggle("Run bash scripts and GoogleTest programs under valgrind"),
  "vg-leak": toggle("With --vg, look for leaks too"),
  "vg-arg": repeated("Give valgrind an argument", each, { valueName: "argument" }),
};

const selection = {
  filter: single("Run only tests whose name matches a Python regex, in either case", namePattern, undefined, {
    valueName: "regex",
    variable: "LIT_FILTER",
  }),
  "filter-out": single("Leave out tests whose name matches", namePattern, undefined, {
    valueName: "regex",
    variable: "LIT_FILTER_OUT",
  }),
  "filter-failed": toggle("Run only tests that failed last time"),
  "allow-empty-runs": toggle("Exit with 0 when the filters leave no test"),
  "max-tests": count("Run only this many tests"),
  order: single(
    "The order of tests (default: smart, which is past failures, then the slowest)",
    choice("lexical", "random", "smart"),
    "smart" as const,
    { valueName: "lexical|random|smart" },
  ),
  shuffle: toggle("The same as --order=random"),
  incremental: toggle("No effect: past failures run first anyway", { aliases: ["i"] }),
  xfail: single("Expect these tests to fail", semicolonList, undefined, {
    valueName: "a;b",
    variable: "LIT_XFAIL",
  }),
  "xfail-not": single("Expect these tests to pass, whatever they say", semicolonList, undefined, {
    valueName: "a;b",
    variable: "LIT_XFAIL_NOT",
  }),
  "exclude-xfail": toggle("Leave out tests that are expected to fail"),
  "num-shards": count("Split the tests into this many parts", { variable: "LIT_NUM_SHARDS" }),
  "run-shard": count("Run this part, counting from 1", { variable: "LIT_RUN_SHARD" }),
};

const deadChecks = {
  lint: toggle("Report the lines that look like checks and check nothing, and run no test"),
  fix: toggle("The same, and mend those that have one clear answer"),
  strict: toggle("Make a test with such a line fail"),
  "no-warnings": toggle("Do not look for such lines in a run"),
};

const inspection = {
  "show-suites": toggle("List the suites, with their features and substitutions, and run nothing"),
  "show-tests": toggle("List the tests, and run nothing"),
  "show-used-features": toggle("List the features that the tests' conditions name, and run nothing"),
  debug: toggle("Say how configurations are found and loaded"),
};

/** By the headings of `--help` and the reference. */
export const optionGroups = {
  General: general,
  Output: output,
  Reports: reports,
  Execution: execution,
  Selection: selection,
  "Dead checks": deadChecks,
  Inspection: inspection,
};

export const tslitOptions = {
  ...general,
  ...output,
  ...reports,
  ...execution,
  ...selection,
  ...deadChecks,
  ...inspection,
};
