import { compareText } from "../../support/order.ts";
import { Pipe } from "../process/pipe.ts";
import type { Execution } from "./execution.ts";
import { planCommand, type Plan } from "./plan.ts";
import type { Streams } from "./redirect.ts";
import type { CommandResult } from "./script.ts";
import { Stage, type SequenceRunner } from "./stage.ts";
import { fatal, ShellError, type Outcome, type ShellState } from "./state.ts";
import { noBytes } from "./streams/byte-queue.ts";
import { memoryLink, PipeLink, type Link } from "./streams/link.ts";
import type { Command } from "./syntax.ts";

function wordsOf({ words }: Command): string[] {
  return words.map(({ text }) => text);
}

function refuse(command: Command, message: string, results: CommandResult[]): Outcome {
  const stderr = Buffer.from(message);
  results.push({
    words: wordsOf(command),
    exitCode: fatal.exitCode,
    stdout: noBytes,
    stderr,
    redirected: [],
    timedOut: false,
  });
  return fatal;
}

function isInProcess({ action }: Plan): boolean {
  return action.kind !== "child" && action.kind !== "subshell";
}

async function runStages(stages: Stage[], streams: Streams, execution: Execution): Promise<void> {
  const links: Link[] = [];
  for (let index = 1; index < stages.length; index++) {
    const needsPipe = !isInProcess(stages[index - 1].plan) || !isInProcess(stages[index].plan);
    links.push(needsPipe ? new PipeLink(await Pipe.take()) : memoryLink());
  }
  await Promise.all(
    stages.map(async (stage, index) => {
      const input: Link | undefined = links[index - 1];
      const output: Link | undefined = links[index];
      await stage.run(
        { stdin: input ?? streams.stdin, stdout: output ?? streams.stdout, stderr: streams.stderr },
        runSequence,
      );
      output?.endWriting();
      const collecting = [stage.captures.stdout.finish(), stage.captures.stderr.finish()];
      if (input && execution.dialect === "lit") await stages[index - 1].collectUnread(input);
      input?.endReading();
      for (const pending of collecting) await pending;
    }),
  );
}

function redirectedOutput(stages: Stage[]): CommandResult["redirected"] {
  return stages
    .flatMap(({ opened }) => opened.map(({ name, sink }) => ({ name, content: sink.beginning() })))
    .sort((a, b) => compareText(a.name, b.name));
}

function recordResults(stages: Stage[], timedOut: boolean, results: CommandResult[]): void {
  const redirected = stages.some(({ outcome }) => outcome.exitCode !== 0) ? redirectedOutput(stages) : [];
  for (const { plan, outcome, captures, inner } of stages) {
    const { exitCode, hiddenSignal } = outcome;
    const [stdout, stderr] = [captures.stdout.take(), captures.stderr.take()];
    const { subshell } = plan.command;
    for (const result of inner) results.push(result);
    if (subshell && stderr.length === 0 && plan.negations.length === 0) continue;
    const words = subshell ? [...wordsOf(plan.command), "(...)"] : wordsOf(plan.command);
    results.push({
      words,
      exitCode,
      hiddenSignal,
      stdout,
      stderr,
      redirected: exitCode === 0 ? [] : redirected,
      timedOut,
    });
  }
}

async function runPipeline(
  commands: readonly Command[],
  state: ShellState,
  streams: Streams,
  execution: Execution,
  results: CommandResult[],
): Promise<Outcome> {
  const stages: Stage[] = [];
  for (const command of commands) {
    try {
      stages.push(new Stage(planCommand(command, state, commands.length === 1, execution), execution));
    } catch (error) {
      if (!(error instanceof ShellError)) throw error;
      return refuse(command, error.message, results);
    }
  }
  const { abandoned, options } = execution;
  const running = runStages(stages, streams, execution);
  await (abandoned ? Promise.race([running, abandoned]) : running);
  recordResults(stages, options.signal?.aborted ?? false, results);

  const outcomes = stages.map(({ outcome }) => outcome);
  const lastFailure =
    options.pipefail === false ? undefined : outcomes.findLast(({ exitCode }) => exitCode !== 0);
  return outcomes.find(({ isFatal }) => isFatal) ?? lastFailure ?? outcomes[outcomes.length - 1];
}

/** Runs pipelines as their connectors say, and adds each command's result to `results`. */
export const runSequence: SequenceRunner = async (sequence, state, streams, execution, results) => {
  const background = sequence.findIndex(({ connector }) => connector === "&");
  if (background >= 0)
    return refuse(sequence[background - 1].pipeline[0], "unsupported shell operator: '&'", results);

  let outcome: Outcome = { exitCode: 0 };
  for (const { connector, pipeline } of sequence) {
    if (outcome.isFatal || execution.options.signal?.aborted) break;
    if (connector !== ";" && (connector === "&&") !== (outcome.exitCode === 0)) continue;
    outcome = await runPipeline(pipeline, state, streams, execution, results);
  }
  return outcome;
};
