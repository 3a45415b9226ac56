// Node's "pipes" are sockets, which cannot be opened as /dev/stdin, and a FIFO hangs when it is reopened.
// So a shell makes real pipes, and we keep a handle on each, through which either end can be opened.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import { isSystemError } from "../../support/system-error.ts";
import { prepareLauncher } from "./launcher.ts";

/** O_PATH: a descriptor that is neither a reader nor a writer. */
const handleOnly = 0o10000000;
const largestBatch = 64;
const probe = Buffer.alloc(1);

function pipeMaker(count: number): string {
  return `exec 3>&1 4<&0
hold() { exec 5<&0; read -r pid rest </proc/self/stat; echo $pid >&3; read -r rest <&4; }
:${" | hold".repeat(count)}`;
}

const unused: Pipe[] = [];
let making: Promise<void> | undefined;
/** Most workers need only a few pipes, and a long pipeline should not start a shell for every few. */
let nextBatch = 4;

async function makePipes(): Promise<void> {
  const count = nextBatch;
  nextBatch = Math.min(count * 2, largestBatch);
  const shell = spawn("/bin/sh", ["-c", pipeMaker(count)], {
    cwd: "/",
    env: {},
    stdio: ["pipe", "pipe", "ignore"],
  });
  const made: Pipe[] = [];
  // Each line is one short write, so none is split between chunks.
  shell.stdout.on("data", (chunk: Buffer) => {
    for (const pid of chunk.toString().trim().split("\n"))
      made.push(new Pipe(openSync(`/proc/${pid}/fd/5`, handleOnly)));
    if (made.length === count) shell.stdin.end();
  });
  // Pipes are for children, whose launcher can start during this wait.
  prepareLauncher();
  await once(shell, "close");
  if (made.length === 0) throw new Error("cannot make pipes: /bin/sh and /proc are needed");
  unused.push(...made);
}

function morePipes(): Promise<void> {
  return (making ??= makePipes().finally(() => (making = undefined)));
}

/** Saves the first pipeline the wait for pipes. If none can be made, that pipeline will say so. */
export function preparePipes(): void {
  morePipes().catch(() => {});
}

export function openEnd(path: string, end: "read" | "write"): number {
  return openSync(path, (end === "read" ? constants.O_RDONLY : constants.O_WRONLY) | constants.O_NONBLOCK);
}

export class Pipe {
  /** Opens the pipe, for this process and for its children. */
  readonly path: string;
  private readonly handle: number;

  constructor(handle: number) {
    this.handle = handle;
    this.path = `/proc/${process.pid}/fd/${handle}`;
  }

  static async take(): Promise<Pipe> {
    for (;;) {
      const pipe = unused.pop();
      if (pipe) return pipe;
      await morePipes();
    }
  }

  /** Gives the pipe back, once our own ends are closed. It is used again unless a stray process holds it. */
  release(suspects: { readonly readers: boolean; readonly writers: boolean }): void {
    if ((suspects.writers && this.hasWriter()) || (suspects.readers && this.hasReader()))
      closeSync(this.handle);
    else unused.push(this);
  }

  private hasWriter(): boolean {
    return this.tryEnd("read", (descriptor) => readSync(descriptor, probe)) !== 0;
  }

  private hasReader(): boolean {
    return this.tryEnd("write", (descriptor) => writeSync(descriptor, probe)) !== "EPIPE";
  }

  /** The number of bytes moved, or the error's code. */
  private tryEnd(end: "read" | "write", transfer: (descriptor: number) => number): number | string {
    const descriptor = openEnd(this.path, end);
    try {
      return transfer(descriptor);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return error.code;
    } finally {
      closeSync(descriptor);
    }
  }
}
