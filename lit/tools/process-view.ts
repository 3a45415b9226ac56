// While a user's function runs, `console`, `process` and the standard descriptors are its command's.
// Two such functions may run at once, so each access asks which of them is running.
import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { Console } from "node:console";
import { syncBuiltinESMExports } from "node:module";
import { Readable, Writable } from "node:stream";
import type { Output, ToolContext } from "../../support/tool.ts";
import { divertStandardFiles } from "./standard-files.ts";
import { PendingWork } from "./pending-work.ts";
import { StandardInput } from "./standard-input.ts";

const current = new AsyncLocalStorage<ProcessView | undefined>();

/** Does something on a command's behalf, so that it does not count as the command's own work. */
export function asShell<Result>(action: () => Result): Result {
  return current.run(undefined, action);
}

/** Unwinds the stack of a function that has called `process.exit`. */
class ProcessExit extends Error {}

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

const running = new Set<ProcessView>();
let host: Pick<ProcessView, "cwd" | "exitCode">;
let active: typeof host;
let isInstalled = false;

/** Swaps what cannot be diverted. */
function activate(next: typeof host): void {
  if (next === active) return;
  active.exitCode = process.exitCode;
  try {
    active.cwd = process.cwd();
  } catch {
    // The command has removed its own folder.
  }
  active = next;
  process.exitCode = next.exitCode;
  process.chdir(next.cwd);
}

const hook = createHook({
  init: (id, type, _trigger, resource) => current.getStore()?.work.add(id, type, resource),
  destroy(id) {
    for (const view of running) view.work.remove(id);
  },
  before() {
    const view = current.getStore();
    if (view && !view.hasEnded) activate(view);
  },
});

/** Makes a property of `process` the running command's, and leaves it as it was for everyone else. */
function divertProperty(name: string): void {
  const original = Object.getOwnPropertyDescriptor(process, name);
  let value: unknown = original?.value;
  Object.defineProperty(process, name, {
    configurable: true,
    enumerable: true,
    get() {
      const view = current.getStore();
      return view ? view.properties[name] : (original?.get?.call(process) ?? value);
    },
    set(next: unknown) {
      const view = current.getStore();
      if (view) view.properties[name] = next;
      else value = next;
    },
  });
}

function divertConsole(): void {
  const methods = console as unknown as Record<string, (...args: unknown[]) => void>;
  for (const name of Object.keys(Console.prototype).filter((key) => typeof methods[key] === "function")) {
    const original = methods[name];
    methods[name] = (...args) =>
      ((current.getStore()?.console as typeof methods | undefined)?.[name] ?? original)(...args);
  }
}

function install(): void {
  isInstalled = true;
  for (const name of ["stdin", "stdout", "stderr", "argv", "env", "exit"]) divertProperty(name);
  divertConsole();
  process.on("newListener", (event: string | symbol, listener: NodeJS.ExitListener) => {
    if (event === "exit") current.getStore()?.exitListeners.push(listener);
  });
  divertStandardFiles(() => current.getStore());
}

function onUncaught(error: unknown): void {
  if (error instanceof ProcessExit) return;
  const culprit = current.getStore();
  for (const view of culprit ? [culprit] : running) view.crash(error);
}

/** Calls `start` with the process made the command's, and waits until the command exits or crashes. */
export async function runInView(view: ProcessView, start: () => Promise<void>): Promise<number> {
  if (!isInstalled) install();
  if (running.size === 0) {
    active = host = { cwd: process.cwd(), exitCode: process.exitCode };
    hook.enable();
    process.setUncaughtExceptionCaptureCallback(onUncaught);
  }
  running.add(view);
  try {
    activate(view);
    current.run(view, () => {
      syncBuiltinESMExports();
      start().catch(onUncaught);
    });
    return await view.ended;
  } finally {
    // An exit from a promise's callback surfaces as a rejection only after this turn of the event loop.
    await new Promise((resolve) => setImmediate(resolve));
    running.delete(view);
    syncBuiltinESMExports();
    if (running.size === 0) {
      process.setUncaughtExceptionCaptureCallback(null);
      hook.disable();
      activate(host);
    }
  }
}
