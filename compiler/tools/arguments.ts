import { readFileSync } from "node:fs";
import { parseLlvmArguments } from "../../support/llvm-arguments.ts";
import {
  renderOptionHelp,
  UsageError,
  type OptionTable,
  type ParsedArguments,
} from "../../support/options.ts";
import { packagePath } from "../../support/package-path.ts";
import type { ToolContext } from "../../support/tool.ts";
import { UnsupportedError } from "../passes/pass.ts";
import { llvmHas } from "./llvm-names.ts";

/** Parses the command line of a tool with one input. An option that only LLVM has is unsupported, not unknown. */
export function parseArguments<Table extends OptionTable>(
  { name, args }: ToolContext,
  table: Table,
): ParsedArguments<Table> {
  try {
    const parsed = parseLlvmArguments(name, table, args);
    if (parsed.positionals.length <= 1) return parsed;
  } catch (error) {
    const unknown =
      error instanceof UsageError
        ? [...error.message.matchAll(/Unknown command line argument '--?([^'=]*)/g)]
        : [];
    if (unknown.length === 0 || !unknown.every(([, option]) => llvmHas("option", option))) throw error;
    throw new UnsupportedError(`the option '-${unknown[0][1]}' (--help lists those that there are)`);
  }
  throw new UsageError(
    `${name}: Too many positional arguments specified!\nCan specify at most 1 positional arguments: See: ${name} --help\n`,
  );
}

function describeVersion(): string {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  return `tslit ${version}, for the IR of LLVM version 22\n`;
}

/** What `--help` or `--version` prints, if one of them was given. */
export function describeTool(
  { name }: ToolContext,
  overview: string,
  table: OptionTable,
  { help, version }: { help: boolean; version: boolean },
): string | undefined {
  if (!help) return version ? describeVersion() : undefined;
  return `OVERVIEW: ${overview}\n\nUSAGE: ${name} [options] [input.ll]\n\nOPTIONS:\n${renderOptionHelp(table)}`;
}
