import { basename, resolve } from "node:path";
import { explainCall } from "../../filecheck/explain/explain-call.ts";
import type { CheckExplanation, Mismatch } from "../../filecheck/explain/mismatch.ts";
import { signals, signalStatusBase } from "../process/signals.ts";
import type { Annotation, Verdict } from "../run/result.ts";
import type { CommandResult, ScriptLine, ScriptResult, ToolCall } from "../shell/index.ts";
import { isNegationWord, programIndex } from "../shell/prefixes.ts";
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
  if (isNegationWord(words[0] ?? "")) return "did not fail as the test expects";
  const signal = Object.entries(signals).find(
    ([, number]) => number === -exitCode || number === exitCode - signalStatusBase,
  );
  return signal ? `crashed with ${signal[0]}` : `exited with ${exitCode}`;
}

function nameOf({ words }: CommandResult): string {
  return basename(words[programIndex(words)] ?? words[0] ?? "the command");
}

/** Where bash ran the script, only its trace tells the commands apart. */
function commandsUnderBash(result: ScriptResult, mismatch: Mismatch | undefined): FailedCommand[] {
  const ofLastLine =
    result.streams?.stderr
      .toString()
      .split(/ # RUN: at line \d+$/m)
      .at(-1) ?? "";
  const output = shortened(ofLastLine.replace(/^(?:\+|FileCheck (?:error|command line)).*\n/gm, "").trim());
  if (mismatch?.cause === "empty-input" && output.length > 0)
    return [{ name: "the command before FileCheck", ending: "wrote only to stderr", output }];
  if (mismatch || result.unparsable) return [];
  return [{ name: "the script", ending: endingOf({ ...result, words: [] }), output }];
}

/** The failed commands of the last line and, if FileCheck's input was empty, those that may say why. */
function commandsToShow(
  { result, lastCheck }: FailedScript,
  mismatch: Mismatch | undefined,
): FailedCommand[] {
  const line = result.lines.at(-1);
  if (!line) return commandsUnderBash(result, mismatch);
  const isExplained = mismatch !== undefined;
  const inputWasEmpty = mismatch?.cause === "empty-input";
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
  const commands = commandsToShow(script, first);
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
