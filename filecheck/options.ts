import { encodeText } from "../support/bytes.ts";
import { alwaysJoined } from "../support/llvm-arguments.ts";
import {
  flag,
  oneOf,
  parseUnsigned,
  repeated,
  single,
  toggle,
  type Option,
  type OptionValues,
} from "../support/options.ts";
import { dumpFilters } from "./report/input-dump.ts";
import type { Settings } from "./settings.ts";

/** An option of which the choice that is listed first wins, in whatever order they are given. */
function ranked<const Choice extends string>(
  help: string,
  choices: readonly Choice[],
): Option<Choice | undefined> {
  const parse = oneOf(...choices);
  return {
    ...single(help, parse, undefined, { valueName: choices.join("|") }),
    update(previous, text = "") {
      const latest = parse(text);
      return choices.find((choice) => choice === previous || choice === latest);
    },
  };
}

const whole = (text: string): string[] => [encodeText(text)];
const commaSeparated = (text: string): string[] => encodeText(text).split(",");

// Every LLVM tool takes these, and they change nothing that FileCheck does.
const noEffect = "Accepted, and has no effect";
const ignoredFlag = flag(noEffect, { hidden: true });
const ignoredValue = single(noEffect, String, "", { hidden: true });

export const fileCheckOptions = {
  help: toggle("Print this help", { aliases: ["h"] }),
  version: toggle("Print the version"),
  "input-file": single("Read the input from this file instead of stdin", String, "-", { valueName: "file" }),
  "check-prefix": repeated("Use this prefix instead of CHECK; may be repeated", whole, {
    valueName: "prefix",
  }),
  "check-prefixes": repeated("The same, for a list separated by commas", commaSeparated, {
    valueName: "prefixes",
  }),
  "comment-prefixes": repeated("Use these comment prefixes instead of COM and RUN", commaSeparated, {
    valueName: "prefixes",
  }),
  "allow-unused-prefixes": flag("Accept a prefix that no directive uses, if another is used"),
  "allow-empty": flag("Accept an empty input"),
  "implicit-check-not": repeated("Forbid this pattern wherever no directive matches", whole, {
    valueName: "pattern",
  }),
  D: alwaysJoined(
    repeated("Define a string variable, or a numeric one with -D#NAME=EXPRESSION", whole, {
      valueName: "NAME=VALUE",
    }),
  ),
  "enable-var-scope": flag("At each label, forget the variables that do not start with $"),
  "match-full-lines": flag("Make every directive but NOT match whole lines"),
  "strict-whitespace": flag("Tell spaces from tabs, and one from several"),
  "ignore-case": flag("Match letters in either case"),
  "allow-deprecated-dag-overlap": flag("Let the matches of a group of DAG directives overlap"),
  v: flag("Report the matches too"),
  vv: flag("Report every search, including discarded DAG matches and NOTs that hold"),
  "dump-input": ranked("When to print the annotated input (default: fail)", [
    "help",
    "always",
    "fail",
    "never",
  ]),
  "dump-input-filter": ranked(
    "Which lines the dump is built around (default: error, or all when always dumping)",
    dumpFilters,
  ),
  "dump-input-context": repeated(
    "Lines shown around those; the largest wins (default: 5)",
    (text) => [parseUnsigned(text)],
    { valueName: "N" },
  ),
  color: flag("Use colour, or with =0 do not (default: on a terminal)"),
  display: single(
    "Explain a failure and warn of dead checks, or print what LLVM does (default: rich on a terminal)",
    oneOf("auto", "rich", "llvm"),
    "auto" as const,
    { valueName: "auto|rich|llvm", isExtension: true },
  ),
  strict: flag("Fail if a line looks like a check and is not one", { isExtension: true }),
  "help-hidden": toggle("The same as --help", { hidden: true, aliases: ["help-list", "help-list-hidden"] }),
  stats: ignoredFlag,
  "stats-json": ignoredFlag,
  "sort-timers": ignoredFlag,
  "track-memory": ignoredFlag,
  "disable-symbolication": ignoredFlag,
  "print-options": ignoredFlag,
  "print-all-options": ignoredFlag,
  "print-debug-counter": ignoredFlag,
  "print-debug-counter-queries": ignoredFlag,
  "debug-counter-break-on-last": ignoredFlag,
  "debug-counter": ignoredValue,
  "crash-diagnostics-dir": ignoredValue,
  "info-output-file": ignoredValue,
  "rng-seed": ignoredValue,
};

export function settingsFrom(values: OptionValues<typeof fileCheckOptions>): Settings {
  return {
    checkPrefixes: [...values["check-prefix"], ...values["check-prefixes"]],
    commentPrefixes: values["comment-prefixes"],
    implicitCheckNot: values["implicit-check-not"],
    definitions: values.D,
    allowEmpty: values["allow-empty"],
    allowUnusedPrefixes: values["allow-unused-prefixes"],
    allowDagOverlap: values["allow-deprecated-dag-overlap"],
    enableVarScope: values["enable-var-scope"],
    ignoreCase: values["ignore-case"],
    matchFullLines: values["match-full-lines"],
    strictWhitespace: values["strict-whitespace"],
    trace: values.vv ? "searches" : values.v ? "matches" : "failures",
  };
}
