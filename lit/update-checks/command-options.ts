import {
  choice,
  nonNegativeInteger,
  parseCommandLine,
  positiveInteger,
  type ParsedCommandLine,
} from "../../support/argparse.ts";
import { OptionValueError, repeated, single, toggle, type Option } from "../../support/options.ts";
import { splitWords } from "../../support/quote.ts";
import { formatOptions, joinValues, type FormatChoice } from "./format-options.ts";
import { modeNames } from "./request.ts";

function program(help: string, aliases: string[] = []): Option<string | undefined> {
  return single(help, String, undefined, { valueName: "program", aliases });
}

function quotedWords(text: string): string[] {
  const words = splitWords(text);
  if (!words) throw new OptionValueError("a quote is left open");
  return words;
}

export const updateOptions = {
  help: toggle("Print this help", { aliases: ["h"] }),
  mode: single(
    "The kind of output (default: from the NOTE line, else from the RUN lines)",
    choice(...modeNames),
    undefined,
    {
      valueName: modeNames.join("|"),
    },
  ),
  check: toggle("Change nothing, and fail if a file is out of date"),
  diff: toggle("Change nothing, and show what would change"),
  "update-only": toggle("Leave alone the files whose checks are not generated", { aliases: ["u"] }),
  "force-update": toggle("Also take files that another mode wrote, and written-out files in folders"),
  "reset-variable-names": toggle("Name variables after the output, not after the existing checks"),
  workers: single("How many files to update at once (default: one per core)", positiveInteger, undefined, {
    aliases: ["j"],
    valueName: "N",
  }),
  timeout: single(
    "Seconds for each file (default: the configuration's limit)",
    nonNegativeInteger,
    undefined,
    {
      valueName: "N",
    },
  ),
  verbose: toggle("Say what became of every file", { aliases: ["v"] }),
  "bundled-tools": toggle("Use the bundled opt, llc and clspv-opt"),
  param: repeated("Give NAME=VALUE to the configuration", (text) => [text], {
    aliases: ["D"],
    valueName: "NAME=VALUE",
  }),
  "no-config": toggle("Ignore the suite's configuration, and use the tools on PATH"),
  path: repeated("Look for tools in this folder first", (text) => [text], {
    aliases: ["llvm-bin"],
    valueName: "folder",
  }),
  "opt-binary": program("Run this in place of opt, or of the --tool", ["tool-binary", "opt"]),
  "llc-binary": program("Run this in place of llc"),
  "llvm-mc-binary": program("Run this in place of llvm-mc"),
  clang: program("Run this in place of clang"),
  "clang-args": repeated("Add these arguments to clang's, as in --clang-args=-v", quotedWords, {
    valueName: "args",
  }),
  ...formatOptions,
};

export const syntax = { program: "update-checks", usage: "[options] FILE|FOLDER...", options: updateOptions };

export interface CommandLine extends ParsedCommandLine<typeof updateOptions> {
  readonly choices: FormatChoice[];
}

/** Throws a `UsageError`. */
export function parseArguments(args: readonly string[]): CommandLine {
  const parsed = parseCommandLine(syntax, joinValues(args));
  return {
    ...parsed,
    choices: parsed.occurrences.filter((given): given is FormatChoice => given.name in formatOptions),
  };
}
