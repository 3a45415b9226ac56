import manifest from "../package.json" with { type: "json" };
import { encodeText, toBytes, type ByteString } from "../support/bytes.ts";
import { parseLlvmArguments } from "../support/llvm-arguments.ts";
import { renderOptionHelp, UsageError, type ParsedArguments } from "../support/options.ts";
import { expandResponseFiles, splitArguments } from "../support/response-files.ts";
import { describeSystemError } from "../support/system-error.ts";
import { readToolFile } from "../support/tool-files.ts";
import type { Output, Tool, ToolContext } from "../support/tool.ts";
import { fileCheckOptions, settingsFrom } from "./options.ts";
import { dumpLegend } from "./report/dump-legend.ts";
import { renderReport } from "./report/llvm-report.ts";
import { compare, prepare, type FileCheckRun, type NamedFile } from "./run.ts";
import { setupError } from "./setup-error.ts";

type Arguments = ParsedArguments<typeof fileCheckOptions>;

const partsPerWrite = 4096;

function expandedArguments({ args, cwd, env, stderr }: ToolContext): readonly string[] {
  try {
    return expandResponseFiles([...splitArguments(env.FILECHECK_OPTS ?? ""), ...args], cwd);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // LLVM goes on with no arguments, and so ends by asking for a check file.
    stderr.write(error.message);
    return [];
  }
}

function usesColor({ values, given }: Arguments, { env }: ToolContext, output: Output): boolean {
  if (given.includes("color")) return values.color;
  return !env.NO_COLOR && (env.TERM ?? "dumb") !== "dumb" && output.columns !== undefined;
}

/** The text that the arguments ask for in place of a run, if any. */
function requestedText(parsed: Arguments, context: ToolContext): string | undefined {
  const { values } = parsed;
  if (values.help || values["help-hidden"]) {
    return (
      `USAGE: ${context.name} [options] <check-file>\n\nOPTIONS:\n${renderOptionHelp(fileCheckOptions)}\n` +
      "Options take one dash or two. They are also read from FILECHECK_OPTS, and from each @FILE.\n"
    );
  }
  if (values.version) return `tslit FileCheck ${manifest.version}, compatible with LLVM version 22\n`;
  return values["dump-input"] === "help" ? dumpLegend(usesColor(parsed, context, context.stdout)) : undefined;
}

/** A failure to read is put off, so that errors in the options come first. */
async function openFile(context: ToolContext, path: string, role: "check" | "input"): Promise<NamedFile> {
  const name = role === "input" && path === "-" ? "<stdin>" : encodeText(path);
  try {
    const data = await readToolFile(context, path);
    return { name, read: () => data };
  } catch (error) {
    const failure = setupError(`Could not open ${role} file '${name}': ${describeSystemError(error)}`);
    return {
      name,
      read() {
        throw failure;
      },
    };
  }
}

async function check(checkPath: string, { values }: Arguments, context: ToolContext): Promise<FileCheckRun> {
  const prepared = prepare(await openFile(context, checkPath, "check"), settingsFrom(values));
  if ("exitCode" in prepared) return prepared;
  const commandLine = encodeText([context.name, ...context.args].join(" "));
  return compare(prepared, await openFile(context, values["input-file"], "input"), commandLine);
}

function writeParts(output: Output, parts: readonly ByteString[]): void {
  for (let index = 0; index < parts.length; index += partsPerWrite) {
    output.write(toBytes(parts.slice(index, index + partsPerWrite).join("")));
  }
}

function report(run: FileCheckRun, parsed: Arguments, context: ToolContext): void {
  const {
    "dump-input": dump = "fail",
    "dump-input-filter": filter,
    "dump-input-context": contexts,
  } = parsed.values;
  const isSilent = run.problems.length === 0 && run.comparison?.events.length === 0 && dump !== "always";
  if (isSilent || dump === "help") return;
  const colored = usesColor(parsed, context, context.stderr);
  const lines = contexts.length > 0 ? Math.max(...contexts) : undefined;
  writeParts(context.stderr, renderReport(run, { dump, filter, context: lines, colored }));
}

/** LLVM's FileCheck command. */
export const fileCheckTool: Tool = async (context) => {
  let parsed: Arguments;
  try {
    parsed = parseLlvmArguments(context.name, fileCheckOptions, expandedArguments(context), 1);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    context.stderr.write(error.message);
    return 1;
  }
  const text = requestedText(parsed, context);
  if (text !== undefined) {
    context.stdout.write(text);
    return 0;
  }
  const [checkPath] = parsed.positionals;
  if (!checkPath) {
    context.stderr.write("<check-file> not specified\n");
    return 2;
  }

  const run = await check(checkPath, parsed, context);
  report(run, parsed, context);
  return run.exitCode;
};
