import { join, parse, resolve } from "node:path";
import type { Output, ToolContext } from "../../support/tool.ts";
import { annotationReporter } from "../explain/annotation-reporter.ts";
import type { Reporter } from "../report/events.ts";
import { fileReporter } from "../report/file-reporter.ts";
import type { ReporterName, ReporterRequest } from "../report/table.ts";
import { TextReporter, type Detail, type TextOptions } from "../report/text.ts";
import { resultCodes } from "../run/result.ts";
import { commandLineError, type CommandLine } from "./command-line.ts";

const details: readonly Detail[] = ["off", "failed", "all"];

/** A log needs its result line, so setting either may move the other. */
class Verbosity {
  resultLines: Detail = "all";
  logs: Detail = "off";

  setResultLines(detail: Detail): void {
    this.resultLines = detail;
    if (details.indexOf(this.logs) > details.indexOf(detail)) this.logs = detail;
  }

  setLogs(detail: Detail): void {
    this.logs = detail;
    if (details.indexOf(this.resultLines) < details.indexOf(detail)) this.resultLines = detail;
  }
}

/** The display options overlap, and a later one wins. */
function textOptionsOf({ occurrences, values, given }: CommandLine, cwd: string): TextOptions {
  const verbosity = new Verbosity();
  let progressBar = false;
  let terseSummary = false;
  for (const { name, value } of occurrences) {
    if (name === "print-result-after") verbosity.setResultLines(value);
    if (name === "quiet" || name === "succinct") verbosity.setResultLines("failed");
    if (name === "test-output") verbosity.setLogs(value);
    if (name === "quiet") verbosity.setLogs("off");
    if (name === "verbose" || name === "echo-all-commands") verbosity.setLogs("failed");
    if (name === "show-all") verbosity.setLogs("all");
    if (name === "progress-bar" || name === "succinct") progressBar = true;
    if (name === "no-progress-bar") progressBar = false;
    if (name === "terse-summary" || name === "quiet") terseSummary = true;
    if (name === "no-terse-summary") terseSummary = false;
  }
  return {
    resultLines: verbosity.resultLines,
    logs: verbosity.logs,
    progressBar,
    terseSummary,
    histogram: values["time-tests"],
    listedCodes: resultCodes.filter((code) => given.some((name) => name === `show-${code.toLowerCase()}`)),
    relativeTo: values["relative-paths"] ? cwd : undefined,
  };
}

function requestsOf({ values }: CommandLine, env: ToolContext["env"]): ReporterRequest[] {
  const files: [ReporterName, string | undefined][] = [
    ["json", values.output],
    ["xunit", values["xunit-xml-output"]],
    ["resultdb", values["resultdb-output"]],
    ["time-trace", values["time-trace-output"]],
  ];
  const requests = [...values.reporter, ...files.flatMap(([name, file]) => (file ? [{ name, file }] : []))];
  const named = values["use-unique-output-file-name"] ? requests.map(withUniqueName) : requests;
  return env.XML_OUTPUT_FILE ? [...named, { name: "junit", file: env.XML_OUTPUT_FILE }] : named;
}

function withUniqueName({ name, file }: ReporterRequest): ReporterRequest {
  if (file === undefined) return { name };
  const { dir, name: stem, ext } = parse(file);
  return { name, file: join(dir, `${stem}.${crypto.randomUUID().slice(-12)}${ext}`) };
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

/** Throws a `UsageError` if two reports would be mixed or one would overwrite another. */
function checkDestinations(requests: readonly ReporterRequest[], cwd: string): void {
  const taken = new Map<string, ReporterName>();
  for (const { name, file } of requests) {
    const place = file === undefined ? "standard output" : `'${resolve(cwd, file)}'`;
    const other = taken.get(place) ?? name;
    const canShare = other === name || (file === undefined && sharesConsole(name) && sharesConsole(other));
    if (!canShare && file !== "/dev/null")
      throw commandLineError(`the reporters ${other} and ${name} cannot both write to ${place}`);
    taken.set(place, name);
  }
}

function sharesConsole(name: ReporterName): boolean {
  return name === "text" || name === "github";
}

/** The reporters that the command line asks for, and the stream for whatever else would go to standard output. */
export async function reportingOf(
  commandLine: CommandLine,
  context: ToolContext,
): Promise<{ reporters: Reporter[]; stdout: Output; isStdoutTaken: boolean }> {
  const { cwd, env } = context;
  const requests = requestsOf(commandLine, env);
  checkDestinations(requests, cwd);
  const hasGitHub = requests.some(({ name }) => name === "github");
  const isTaken = requests.some(({ name, file }) => file === undefined && !sharesConsole(name));
  const [stdout, stderr] = [isTaken ? context.stderr : context.stdout, context.stderr].map((output) =>
    hasGitHub ? withoutCommands(output) : output,
  );

  // The report goes straight to the descriptor, so this moves only what a `tslit.config.ts` prints.
  if (isTaken) process.stdout.write = process.stderr.write.bind(process.stderr);

  const reporters: Reporter[] = [];
  const { values } = commandLine;
  if (!isTaken) {
    const isRich =
      values.display === "rich" ||
      (values.display === "auto" && !values.quiet && stdout.columns !== undefined);
    const explain = isRich ? (await import("../explain/console.ts")).explainer(stdout, context) : undefined;
    reporters.push(
      new TextReporter({ stdout, stderr, env }, { ...textOptionsOf(commandLine, cwd), explain }),
    );
  }
  if (values["why-skipped"]) reporters.push(annotationReporter("note", stdout, context));
  if (!values.quiet && values["diagnostic-level"] !== "error")
    reporters.push(annotationReporter("warning", stderr, context));
  for (const { name, file } of requests) {
    if (name === "text" && file === undefined) continue;
    const failuresOnly = commandLine.values["report-failures-only"] && name !== "results";
    reporters.push(fileReporter(name, { path: file && resolve(cwd, file), failuresOnly }, context));
  }
  if (hasGitHub && env.GITHUB_STEP_SUMMARY)
    reporters.push(
      fileReporter("markdown", { path: resolve(cwd, env.GITHUB_STEP_SUMMARY), append: true }, context),
    );
  return { reporters, stdout, isStdoutTaken: isTaken };
}
