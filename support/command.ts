import { fstatSync, writeSync } from "node:fs";
import { memoryInput } from "./memory-streams.ts";
import { readDescriptor, whenReady } from "./read-whole.ts";
import { describeFailedCall, isSystemError } from "./system-error.ts";
import { InconclusiveError, ToolAbort, type Input, type Output, type Tool } from "./tool.ts";

const brokenPipeExitCode = 141;

function standardInput(): Input {
  return {
    readAll: async () => readDescriptor(0),
    [Symbol.asyncIterator]: () => memoryInput(readDescriptor(0))[Symbol.asyncIterator](),
  };
}

function writeAll(descriptor: number, data: Uint8Array): void {
  try {
    for (let written = 0; written < data.length;)
      written += whenReady(() => writeSync(descriptor, data, written));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    if (error.code === "EPIPE") process.exit(brokenPipeExitCode);
    throw Object.assign(error, { path: descriptor === 1 ? "standard output" : "standard error" });
  }
}

function standardOutput(descriptor: number, stream: "stdout" | "stderr"): Output {
  return {
    write: (data) => writeAll(descriptor, typeof data === "string" ? Buffer.from(data) : data),
    get columns() {
      const isTerminal = fstatSync(descriptor).isCharacterDevice() && process[stream].isTTY;
      return isTerminal ? process[stream].columns || 80 : undefined;
    },
  };
}

/** Runs a tool as this process's command. */
export async function runAsCommand(name: string, tool: Tool): Promise<void> {
  const stderr = standardOutput(2, "stderr");
  try {
    process.exitCode = await tool({
      name,
      args: process.argv.slice(2),
      cwd: process.cwd(),
      env: process.env,
      stdin: standardInput(),
      stdout: standardOutput(1, "stdout"),
      stderr,
    });
  } catch (error) {
    if (error instanceof ToolAbort) process.kill(process.pid, "SIGABRT");
    if (error instanceof InconclusiveError) stderr.write(`${error.message}\n`);
    else if (isSystemError(error)) stderr.write(`${name}: error: ${describeFailedCall(error)}\n`);
    else throw error;
    process.exitCode = 1;
  }
}
