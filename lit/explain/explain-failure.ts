import { basename, resolve } from "node:path";
import { explainCall } from "../../filecheck/explain/explain-call.ts";
import type { CheckExplanation } from "../../filecheck/explain/mismatch.ts";
import { signals, signalStatusBase } from "../process/signals.ts";
import type { Annotation, Verdict } from "../run/result.ts";
import type { CommandResult, ScriptLine, ScriptResult, ToolCall } from "../shell/index.ts";
import { linesOf } from "../worker/annotations.ts";
import type { Explanation, FailedCommand } from "./explanation.ts";

export interface FailedScript {
  readonly lines: readonly ScriptLine[];
  readonly result: ScriptResult;
  /** The last call of our FileCheck. */
  readonly lastCheck?: ToolCall;
}

const shownLines = { first: 12, last: 4 };
const longestLine = 1000;
const unexplained: CheckExplanation = { mismatches: [], isPartial: false };

function shortened(output: string): string[] {
  const lines = output.trim() === "" ? [] : output.trimEnd().split(/\r?\n/);
  const { first, last } = shownLines;
  const cut = lines.length - first - last;
  const shown = cut > 1 ? [...lines.slice(0, first), `… ${cut} more lines`, ...lines.slice(-last)] : lines;
  return shown.map((line) => line.slice(0, longestLine));
}

function isFileCheck({ words }: CommandResult): boolean {
  return words.some((word) => basename(word) === "FileCheck");
}

function endingOf({
  exitCode,
  timedOut,
  words,
}: Pick<CommandResult, "exitCode" | "timedOut" | "words">): string {
  if (timedOut && exitCode !== 0) return "reached the time limit";
  if (exitCode === 0) return "succeeded";
  if (words[0] === "!" || basename(words[0] ?? "") === "not") return "did not fail as the test expects";
  const signal = Object.entries(signals).find(
    ([, number]) => number === -exitCode || number === exitCode - signalStatusBase,
  );
  return signal ? `crashed with ${signal[0]}` : `exited with ${exitCode}`;
}

function nameOf({ words }: CommandResult): string {
  const program = words.find((word) => !/^(?:!|(?:.*\/)?not|--crash|env|\w+=.*)$/.test(word));
  return basename(program ?? words[0] ?? "the command");
}

/** The failed commands of the last line and, if `inputWasEmpty`, those that may say why. */
function commandsToShow(
  { result, lastCheck }: FailedScript,
  isExplained: boolean,
  inputWasEmpty: boolean,
): FailedCommand[] {
  const line = result.lines.at(-1);
  if (!line) {
    // bash ran the script, and only its trace tells the commands apart.
    const stderr =
      result.streams?.stderr
        .toString()
        .split(/ # RUN: at line \d+$/m)
        .at(-1) ?? "";
    const output = shortened(stderr.replace(/^(?:\+|FileCheck (?:error|command line)).*\n/gm, "").trim());
    if (inputWasEmpty && output.length > 0)
      return [{ name: "the command before FileCheck", ending: "wrote only to stderr", output }];
    return isExplained || result.unparsable
      ? []
      : [{ name: "the script", ending: endingOf({ ...result, words: [] }), output }];
  }
  return line.commands
    .filter((command) => !(isExplained && isFileCheck(command)))
    .filter(({ exitCode, stderr }) => exitCode !== 0 || (inputWasEmpty && stderr.length > 0))
    .map((command) => {
      const said = command.stderr.toString() + command.stdout.toString();
      // With `2>&1`, the error went to FileCheck.
      const piped = isExplained && said === "" ? lastCheck?.input.toString() : undefined;
      return { name: nameOf(command), ending: endingOf(command), output: shortened(piped ?? said) };
    });
}

/** A FileCheck that failed under `not`, or on an earlier line, is not why the test did. */
function culprit({ lines, result, lastCheck }: FailedScript, lineNumber: number): ToolCall | undefined {
  if (!lastCheck || lastCheck.exitCode === 0 || result.timedOut) return undefined;
  const last = result.lines.at(-1);
  if (last) {
    const hasFailed = last.commands.some((command) => isFileCheck(command) && command.exitCode !== 0);
    return hasFailed && lastCheck.line.lineNumber === lineNumber ? lastCheck : undefined;
  }
  const command = lines.find((line) => line.lineNumber === lineNumber)?.command ?? "";
  return /(?<!(?:\bnot|!) +\S*)FileCheck/.test(command) ? lastCheck : undefined;
}

async function explainChecks(call: ToolCall): Promise<CheckExplanation> {
  const { mismatches, isPartial } = await explainCall(call);
  const located = mismatches.map(({ place, ...rest }) => ({
    ...rest,
    place: place && { ...place, file: resolve(call.cwd, place.file) },
  }));
  return { mismatches: located, isPartial };
}

async function explain(
  script: FailedScript,
  { path: file, line, message }: Annotation,
): Promise<Explanation> {
  const call = culprit(script, line);
  const checks = call ? await explainChecks(call) : unexplained;
  const first = checks.mismatches.at(0);
  const inputWasEmpty = first?.cause === "empty-input";
  const commands = commandsToShow(script, first !== undefined, inputWasEmpty);
  const runLine = { file, line, text: linesOf(file)[line - 1] ?? "" };
  const explanation = { ...checks, commands, runLine, place: { file, line } };

  const failed = commands.find(({ ending }) => ending !== "succeeded");
  if (!failed)
    return { ...explanation, message: first?.message ?? message, place: first?.place ?? explanation.place };
  const cause = `${failed.name} ${failed.ending}`;
  return { ...explanation, message: inputWasEmpty ? `the input was empty because ${cause}` : cause };
}

/** Adds the cause to a failure's verdict, and moves its annotation from the RUN line to the line at fault. */
export async function withExplanation(verdict: Verdict, script: FailedScript): Promise<Verdict> {
  const failedLine = verdict.annotations?.at(0);
  if (!failedLine) return verdict;
  const explanation = await explain(script, failedLine);
  const { message, place } = explanation;
  return {
    ...verdict,
    explanation,
    annotations: [{ severity: "error", path: place.file, line: place.line, message }],
  };
}
