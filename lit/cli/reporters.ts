import { resolve } from "node:path";
import type { Output, ToolContext } from "../../support/tool.ts";
import { annotationReporter } from "../explain/annotation-reporter.ts";
import type { Reporter } from "../report/events.ts";
import { fileReporter } from "../report/file-reporter.ts";
import type { ReporterRequest } from "../report/table.ts";
import { TextReporter } from "../report/text.ts";
import type { CommandLine } from "./command-line.ts";
import { reportRequestsOf, sharesConsole } from "./report-requests.ts";
import { textOptionsOf } from "./text-options.ts";

function isForGitHub({ name }: ReporterRequest): boolean {
  return name === "github";
}

/** Keeps GitHub from reading a test's words as a workflow command, by a character that cannot be seen. */
function withoutCommands(output: Output): Output {
  return {
    write: (data) =>
      output.write(
        Buffer.from(data)
          .toString()
          .replace(/^[^\S\r\n]*:(?=:)|##(?=\[)/gm, "$&\u200b"),
      ),
    columns: output.columns,
  };
}

async function textReporter(commandLine: CommandLine, context: ToolContext): Promise<Reporter> {
  const { display, quiet } = commandLine.values;
  const { stdout, cwd } = context;
  const isRich = display === "rich" || (display === "auto" && !quiet && stdout.columns !== undefined);
  const explain = isRich ? (await import("../explain/console.ts")).explainer(stdout, context) : undefined;
  return new TextReporter(context, { ...textOptionsOf(commandLine, cwd), explain });
}

function annotationReporters({ values }: CommandLine, context: ToolContext): Reporter[] {
  const showsWarnings = !values.quiet && values["diagnostic-level"] !== "error";
  return [
    ...(values["why-skipped"] ? [annotationReporter("note", context.stdout, context)] : []),
    ...(showsWarnings ? [annotationReporter("warning", context.stderr, context)] : []),
  ];
}

function requestedReporters(
  { values }: CommandLine,
  requests: readonly ReporterRequest[],
  context: ToolContext,
): Reporter[] {
  const { cwd, env } = context;
  const reporters = requests
    .filter(({ name, file }) => name !== "text" || file !== undefined)
    .map(({ name, file }) => {
      const failuresOnly = values["report-failures-only"] && name !== "results";
      return fileReporter(name, { path: file && resolve(cwd, file), failuresOnly }, context);
    });
  if (env.GITHUB_STEP_SUMMARY && requests.some(isForGitHub))
    reporters.push(
      fileReporter("markdown", { path: resolve(cwd, env.GITHUB_STEP_SUMMARY), append: true }, context),
    );
  return reporters;
}

/** The reporters that the command line asks for, and the stream for whatever else would go to standard output. */
export async function reportingOf(
  commandLine: CommandLine,
  context: ToolContext,
): Promise<{ reporters: Reporter[]; stdout: Output; isStdoutTaken: boolean }> {
  const requests = reportRequestsOf(commandLine, context);
  const isStdoutTaken = requests.some(({ name, file }) => file === undefined && !sharesConsole(name));
  // The report goes straight to the descriptor, so this moves only what a `tslit.config.ts` prints.
  if (isStdoutTaken) process.stdout.write = process.stderr.write.bind(process.stderr);

  const [stdout, stderr] = [isStdoutTaken ? context.stderr : context.stdout, context.stderr].map((output) =>
    requests.some(isForGitHub) ? withoutCommands(output) : output,
  );
  const onConsole = { ...context, stdout, stderr };
  const reporters = [
    ...(isStdoutTaken ? [] : [await textReporter(commandLine, onConsole)]),
    ...annotationReporters(commandLine, onConsole),
    ...requestedReporters(commandLine, requests, context),
  ];
  return { reporters, stdout, isStdoutTaken };
}
