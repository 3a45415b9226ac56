import { AsyncLocalStorage } from "node:async_hooks";
import { Console } from "node:console";
import { Readable, Writable } from "node:stream";
import type { Output, ToolContext } from "../../support/tool.ts";
import { PendingWork } from "./pending-work.ts";
import { StandardInput } from "./standard-input.ts";

/** The view of the command whose code is running. */
export const currentView = new AsyncLocalStorage<ProcessView | undefined>();

/** Does something on a command's behalf, so that it does not count as the command's own work. */
export function asShell<Result>(action: () => Result): Result {
  return currentView.run(undefined, action);
}

/** Unwinds the stack of a function that has called `process.exit`. */
export class ProcessExit extends Error {}

function streamFor(output: Output, fd: number): Writable {
  const stream = new Writable({
    write(chunk: Buffer, _encoding, done) {
      output.write(chunk);
      done();
    },
  });
  return Object.assign(stream, { fd, isTTY: false });
}

/** The process as one command sees it. */
export class ProcessView {
  readonly input: StandardInput;
  readonly outputs: Readonly<Record<1 | 2, Output>>;
  readonly work = new PendingWork();
  /** Settles when the command exits or crashes. */
  readonly ended: Promise<number>;
  readonly properties: Record<string, unknown>;
  readonly console: Console;
  readonly exitListeners: NodeJS.ExitListener[] = [];
  /** The real `process` holds these two while the command is the active one. */
  cwd: string;
  exitCode: typeof process.exitCode;
  hasEnded = false;
  private settle!: { resolve(exitCode: number): void; reject(error: unknown): void };

  constructor({ name, args, cwd, env, stdin, stdout, stderr }: ToolContext) {
    const untilEnded = (output: Output): Output => ({
      write: (data) => {
        if (!this.hasEnded) asShell(() => output.write(data));
      },
      drained: output.drained?.bind(output),
    });
    const chunks = stdin[Symbol.asyncIterator]();
    this.cwd = cwd;
    this.input = new StandardInput(() => asShell(() => chunks.next()));
    this.outputs = { 1: untilEnded(stdout), 2: untilEnded(stderr) };
    this.ended = new Promise((resolve, reject) => (this.settle = { resolve, reject }));
    const streams = { stdout: streamFor(this.outputs[1], 1), stderr: streamFor(this.outputs[2], 2) };
    this.console = new Console({ ...streams, ignoreErrors: false });
    this.properties = {
      ...streams,
      stdin: Object.assign(Readable.from(this.input, { objectMode: false }), { fd: 0, isTTY: false }),
      argv: [process.execPath, name, ...args],
      env: { ...env },
      exit: (code?: number | string): never => {
        this.exit(code);
        throw new ProcessExit();
      },
    };
  }

  exit(code = process.exitCode): void {
    process.exitCode = code;
    for (const listener of this.takeExitListeners()) listener(Number(code ?? 0));
    this.finish(Number(process.exitCode ?? 0));
  }

  finish(exitCode: number): void {
    this.hasEnded = true;
    this.settle.resolve(exitCode);
  }

  crash(error: unknown): void {
    this.hasEnded = true;
    this.takeExitListeners();
    this.settle.reject(error);
  }

  private takeExitListeners(): NodeJS.ExitListener[] {
    const listeners = this.exitListeners.splice(0);
    for (const listener of listeners) process.off("exit", listener);
    return listeners;
  }
}
