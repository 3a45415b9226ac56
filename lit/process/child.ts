/** A file or pipe that a child opens for itself. */
export interface ChildStream {
  readonly path: string;
  readonly mode: "read" | "write" | "append";
}

/** Resource limits by the letter of their `ulimit` option, in bytes or descriptors. Infinity is no limit. */
export type Limits = Readonly<Partial<Record<"v" | "n" | "s" | "f", number>>>;

export interface ChildRequest {
  /** The file to execute. */
  readonly program: string;
  /** The name as written, then the arguments. */
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: ChildStream;
  readonly stdout: ChildStream;
  /** When this is the same object as `stdout`, the two share one descriptor. */
  readonly stderr: ChildStream;
  readonly umask?: number;
  readonly limits?: Limits;
  /** Whether exit codes 130 and 141 must be told from SIGINT and SIGPIPE, which takes a slower start. */
  readonly needsExactStatus?: boolean;
}

export interface Child {
  /** The exit code, or minus the signal. Rejects with a `StartError`. */
  readonly exit: Promise<number>;
  /** Kills the child and all its descendants. */
  kill(): void;
}

export class StartError extends Error {}
