import type { Tool } from "../../support/tool.ts";
import { StartError } from "../process/child.ts";
import { signals } from "../process/signals.ts";
import { startChild } from "../process/spawn.ts";
import { borrowUmask } from "../process/umask.ts";
import { callTool } from "../tools/call.ts";
import { inconclusiveExitCode } from "../tools/host.ts";
import type { Execution } from "./execution.ts";
import { negateAsLit, negateAsProgram } from "./negation.ts";
import type { Action, Plan } from "./plan.ts";
import { inconclusive, ShellError, shellErrorExitCode, type Outcome } from "./state.ts";
import { joinChunks } from "./streams/byte-queue.ts";
import type { Sink, Source } from "./streams/endpoint.ts";
import { ToolInput } from "./streams/tool-input.ts";

interface CommandStreams {
  readonly stdin: Source;
  readonly stdout: Sink;
  readonly stderr: Sink;
}

export async function writeMessage(sink: Sink, message: string): Promise<void> {
  const writer = sink.openWriter();
  writer.write(message);
  await writer.flush?.();
}

async function runInProcess(
  plan: Plan,
  tool: Tool,
  [name, ...args]: readonly string[],
  streams: CommandStreams,
  { options, line }: Execution,
): Promise<Outcome> {
  const record = plan.action.kind === "tool" && options.onToolCall ? [] : undefined;
  const stdin = new ToolInput(streams.stdin, record);
  const stdout = streams.stdout.openWriter();
  const stderr = streams.stderr === streams.stdout ? stdout : streams.stderr.openWriter();
  const call = { name, args, cwd: plan.state.cwd, env: plan.env };

  const restoreUmask = borrowUmask(plan.state.umask);
  const outcome = await callTool(tool, { ...call, stdin, stdout, stderr });
  restoreUmask();
  stdin.close();
  if (stdout.flush || stderr.flush) await Promise.all([stdout.flush?.(), stderr.flush?.()]);
  if (record) options.onToolCall?.({ ...call, line, input: joinChunks(record), exitCode: outcome.exitCode });
  return outcome;
}

async function runChild(
  { state, env, negations }: Plan,
  { program, words, isTool }: Action & { kind: "child" },
  streams: CommandStreams,
  execution: Execution,
): Promise<Outcome> {
  const stdout = await streams.stdout.forWritingChild();
  const stderr = streams.stderr === streams.stdout ? stdout : await streams.stderr.forWritingChild();
  if (execution.options.signal?.aborted) return { exitCode: -signals.SIGKILL };
  const { cwd, umask, limits } = state;
  const stdin = streams.stdin.forReadingChild();
  const needsExactStatus = negations.length > 0;
  const child = startChild({
    program,
    words,
    cwd,
    env,
    stdin,
    stdout,
    stderr,
    umask,
    limits,
    needsExactStatus,
  });
  execution.children.add(child);
  try {
    const exitCode = await child.exit;
    return isTool && exitCode === inconclusiveExitCode ? inconclusive : { exitCode };
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const message = `Could not create process (${program}) due to ${error.message}`;
    if (execution.dialect === "lit") throw new ShellError(message);
    await writeMessage(streams.stderr, `${message}\n`);
    return { exitCode: negations.length > 0 ? 1 : 126, isInconclusive: true };
  } finally {
    execution.children.delete(child);
  }
}

async function reportMissing(name: string, { negations }: Plan, stderr: Sink): Promise<Outcome> {
  if (negations.length > 0) {
    await writeMessage(stderr, `error: unable to find \`${name}' in PATH: No such file or directory\n`);
    return inconclusive;
  }
  await writeMessage(stderr, `${name}: command not found\n`);
  return { exitCode: shellErrorExitCode, isInconclusive: true };
}

function perform(plan: Plan, streams: CommandStreams, execution: Execution): Promise<Outcome> {
  const { action } = plan;
  switch (action.kind) {
    case "builtin":
    case "tool":
      return runInProcess(plan, action.tool, action.words, streams, execution);
    case "child":
      return runChild(plan, action, streams, execution);
    case "missing":
      return reportMissing(action.name, plan, streams.stderr);
    case "subshell":
      throw new Error("a subshell is not a simple command");
  }
}

/** Runs a command that is not a subshell, and applies its negations. Throws a `ShellError`. */
export async function runCommand(
  plan: Plan,
  streams: CommandStreams,
  execution: Execution,
): Promise<Outcome> {
  const outcome = await perform(plan, streams, execution);
  const { negations } = plan;
  // A command that we killed has not crashed.
  if (negations.length === 0 || execution.options.signal?.aborted) return outcome;
  if (execution.dialect === "lit" && !negations.includes("not --crash"))
    return negateAsLit(outcome, negations);

  let messages = "";
  const negated = negateAsProgram(outcome, negations, (message) => (messages += message));
  if (messages) await writeMessage(streams.stderr, messages).catch(() => {});
  return negated;
}
