/** A tool's standard input. Iterate over it to stream, or call `readAll`. */
export interface Input extends AsyncIterable<Uint8Array> {
  readAll(): Promise<Buffer>;
}

/** A tool's standard output or error. Strings are written as UTF-8. */
export interface Output {
  write(data: string | Uint8Array): void;
  /** Resolves when the reader has caught up. A tool with much to write may wait for it between writes. */
  drained?(): Promise<void>;
  /** The terminal's width, or undefined when the output is piped or captured. */
  readonly columns?: number;
}

/** Everything that a process would give to a command. */
export interface ToolContext {
  /** The name that the tool was called by, for its messages. */
  readonly name: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: Input;
  readonly stdout: Output;
  readonly stderr: Output;
}

/** A command as a function: it returns the exit code and touches no process state. A throw is a crash. */
export type Tool = (context: ToolContext) => number | Promise<number>;

/**
 * Thrown by a tool that cannot give an answer, because the input is beyond it or it has a bug.
 * The message goes to stderr and the exit code is 1, but neither `not` nor `not --crash` accepts it.
 */
export class InconclusiveError extends Error {}

/** Thrown by a tool to end as `abort()` does, after it has written its own message. */
export class ToolAbort extends Error {}

/** Thrown by `Output.write` when it fails. A tool that lets it pass ends with its message and exit code 1. */
export class OutputError extends Error {}

/** Thrown by `Output.write` when nothing reads any more. A tool that lets it pass ends as by SIGPIPE. */
export class BrokenPipe extends OutputError {}
