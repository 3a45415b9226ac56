import manifest from "../package.json" with { type: "json" };
import { toBytes, type ByteString } from "../support/bytes.ts";
import { renderOptionHelp, UsageError } from "../support/options.ts";
import { namesStandardInput } from "../support/tool-files.ts";
import type { Output, Tool, ToolContext } from "../support/tool.ts";
import { check, openFile, readArguments, type Arguments, type OpenedFile } from "./invocation.ts";
import { fileCheckOptions, settingsFrom } from "./options.ts";
import { dumpLegend } from "./report/dump-legend.ts";
import { renderReport } from "./report/llvm-report.ts";
import type { FileCheckRun } from "./run.ts";

const partsPerWrite = 4096;

function usesColor({ values, given }: Arguments, { env }: ToolContext, output: Output): boolean {
  if (given.includes("color")) return values.color;
  return !env.NO_COLOR && (env.TERM ?? "dumb") !== "dumb" && output.columns !== undefined;
}

function isRich({ values: { display } }: Arguments, { stderr }: ToolContext): boolean {
  return display === "rich" || (display === "auto" && stderr.columns !== undefined);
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

/** Adds the lint and, in the rich display, explains a failure. Gives the exit code. */
async function reportWithExtras(
  run: FileCheckRun,
  checkFile: OpenedFile,
  parsed: Arguments,
  context: ToolContext,
): Promise<number> {
  const { values, given } = parsed;
  const { Display, lint } = await import("./display/rich-display.ts");
  const display = new Display(context, given.includes("color") ? values.color : undefined);
  const asksForTrace = values.v || values.vv || given.some((name) => name.startsWith("dump-input"));
  const isExplained = isRich(parsed, context) && run.exitCode !== 0;
  if (!isExplained || (asksForTrace && run.comparison)) report(run, parsed, context);
  if (isExplained) display.showFailure(run, namesStandardInput(values["input-file"]));

  const findings = checkFile.isReadable ? lint(checkFile, settingsFrom(values)) : [];
  display.showFindings(findings, values.strict ? "error" : "warning");
  return run.exitCode === 0 && values.strict && findings.length > 0 ? 1 : run.exitCode;
}

/** LLVM's FileCheck command. */
export const fileCheckTool: Tool = async (context) => {
  let parsed: Arguments;
  try {
    parsed = readArguments(context);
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

  const checkFile = await openFile(context, checkPath, "check");
  const run = await check(checkFile, parsed, context);
  if (isRich(parsed, context) || parsed.values.strict)
    return reportWithExtras(run, checkFile, parsed, context);
  report(run, parsed, context);
  return run.exitCode;
};
