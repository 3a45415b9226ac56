import { Pipe } from "../process/pipe.ts";
import { pumpInto } from "../process/pipe-io.ts";
import { signals } from "../process/signals.ts";
import type { Execution } from "./execution.ts";
import { negateAsLit } from "./negation.ts";
import type { Plan } from "./plan.ts";
import {
  RedirectError,
  redirectStreams,
  type Destination,
  type OpenedFile,
  type Streams,
} from "./redirect.ts";
import { runCommand, writeMessage } from "./run-command.ts";
import type { CommandResult } from "./script.ts";
import { fatal, inconclusive, ShellError, type Outcome, type ShellState } from "./state.ts";
import { Capture } from "./streams/capture.ts";
import { mebibyte, pipeCapacity, type Sink } from "./streams/endpoint.ts";
import { PipeLink, type Link } from "./streams/link.ts";
import type { Sequence } from "./syntax.ts";

export type SequenceRunner = (
  sequence: Sequence,
  state: ShellState,
  streams: Streams,
  execution: Execution,
  results: CommandResult[],
) => Promise<Outcome>;

/** When a writer whose reader has gone is taken to be endless. */
const endless = { bytes: 64 * mebibyte, milliseconds: 5000 };

/** One command of a running pipeline. */
export class Stage {
  readonly plan: Plan;
  /** Stands until the command ends, in case it never does. */
  outcome: Outcome = { exitCode: -signals.SIGKILL };
  readonly opened: OpenedFile[] = [];
  /** The results of a subshell's commands. */
  readonly inner: CommandResult[] = [];
  readonly captures = { stdout: new Capture(), stderr: new Capture() } as const;
  private readonly execution: Execution;

  constructor(plan: Plan, execution: Execution) {
    this.plan = plan;
    this.execution = execution;
  }

  async run(inherited: Streams, runSequence: SequenceRunner): Promise<void> {
    const { plan } = this;
    try {
      const streams = redirectStreams(plan.command, inherited, plan.state, this.opened);
      if (plan.action.kind === "subshell") {
        this.outcome = await this.runSubshell(
          plan.action.body,
          streams,
          streams.stdin !== inherited.stdin,
          runSequence,
        );
      } else {
        const sinks = { stdout: this.sinkFor(streams.stdout), stderr: this.sinkFor(streams.stderr) };
        this.outcome = await runCommand(plan, { stdin: streams.stdin, ...sinks }, this.execution);
      }
    } catch (error) {
      if (!(error instanceof RedirectError || error instanceof ShellError)) throw error;
      const isFatal = error instanceof ShellError;
      await writeMessage(this.captures.stderr, isFatal ? error.message : `error: ${error.message}\n`);
      this.outcome = isFatal ? fatal : inconclusive;
    } finally {
      for (const { sink } of this.opened) sink.close();
    }
  }

  /**
   * lit reads whatever the next stage leaves, so a writer does not fail for want of a reader.
   * We do too, but give up on one that shows no sign of ending.
   */
  async collectUnread(link: Link): Promise<void> {
    const reader = link.openReader();
    const chunks: Buffer[] = [];
    let size = 0;
    let deadline: number | undefined;
    for (let chunk; (chunk = await reader.next());) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > pipeCapacity) deadline ??= Date.now() + endless.milliseconds;
      if (size > endless.bytes || Date.now() > (deadline ?? Infinity)) {
        chunks.length = 0;
        break;
      }
    }
    reader.close();
    for (const chunk of chunks) this.captures.stdout.write(chunk);
  }

  private sinkFor(destination: Destination): Sink {
    return typeof destination === "string" ? this.captures[destination] : destination;
  }

  private async runSubshell(
    body: Sequence,
    streams: Streams,
    readsFile: boolean,
    runSequence: SequenceRunner,
  ): Promise<Outcome> {
    // Each command opens its input anew, so a file goes through a pipe, which remembers how much was read.
    const pipe = readsFile ? await Pipe.take() : undefined;
    const link = pipe && new PipeLink(pipe);
    const feeding = pipe && pumpInto(pipe.path, streams.stdin.openReader()).then(() => link?.endWriting());
    const outcome = await runSequence(
      body,
      this.plan.state,
      { ...streams, stdin: link ?? streams.stdin },
      this.execution,
      this.inner,
    );
    link?.endReading();
    await feeding;
    return negateAsLit(outcome, this.plan.negations);
  }
}
