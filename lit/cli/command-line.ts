import {
  expandResponseFiles,
  parseCommandLine,
  usageError,
  type ParsedCommandLine,
} from "../../support/argparse.ts";
import { renderOptionHelp, type UsageError } from "../../support/options.ts";
import type { ToolContext } from "../../support/tool.ts";
import { splitWords } from "../../support/quote.ts";
import { optionGroups, tslitOptions } from "./option-table.ts";

export type CommandLine = ParsedCommandLine<typeof tslitOptions>;

// Started by `lit.main`, we stand in for lit, whose usage line has this name whatever its script is called.
const program = process.env.TSLIT_PROGRAM_NAME ? "lit" : "tslit";
const syntax = { program, usage: "[-h] [options] TEST_PATH [TEST_PATH ...]", options: tslitOptions };

export function renderHelp(): string {
  const groups = Object.entries(optionGroups).map(
    ([title, table]) => `\n${title}:\n${renderOptionHelp(table)}`,
  );
  return `usage: ${syntax.program} ${syntax.usage}\n\nRuns the lit tests in the given files and folders. 'tslit init [FOLDER]' starts a new suite.\n${groups.join("")}`;
}

/** Throws a `UsageError`. */
export function readCommandLine({ args, cwd, env }: ToolContext): CommandLine {
  // These come last, so that they can override the options that a build system has fixed.
  const overrides = splitWords(env.LIT_OPTS ?? "");
  if (!overrides) throw commandLineError("LIT_OPTS ends inside quotes or after a backslash");
  return parseCommandLine(syntax, expandResponseFiles(syntax, [...args, ...overrides], cwd), env);
}

export function commandLineError(message: string): UsageError {
  return usageError(syntax, message);
}
