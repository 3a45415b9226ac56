import type { Test } from "../config/suite.ts";
import type { ScriptLine } from "../shell/script.ts";

export interface PrepareOptions {
  /** Overrides the test's XFAIL lines. */
  readonly expectedToFail?: boolean;
  readonly excludeExpectedFailures?: boolean;
  /** Reads the directives and gives no commands. */
  readonly noExecute?: boolean;
}

/** A test whose result is known without running it. */
export interface Decided {
  readonly kind: "decided";
  readonly code: "UNSUPPORTED" | "UNRESOLVED" | "EXCLUDED";
  /** lit's words. */
  readonly message: string;
  /** The lines of the test that decided it. */
  readonly causes: readonly { readonly line: number; readonly text: string }[];
}

export interface Runnable {
  readonly kind: "runnable";
  readonly lines: readonly ScriptLine[];
  readonly expectedToFail: boolean;
  readonly allowedRetries: number;
  /** Whether the script has bash's meaning. */
  readonly external: boolean;
  readonly cwd: string;
  /** `%t` without its `.tmp`. Its folder is the caller's to make. */
  readonly tempBase: string;
}

/** Reads a test and gives its commands after substitution, or the reason why it does not run. */
export function prepareTest(_test: Test, _options: PrepareOptions = {}): Decided | Runnable {
  throw new Error("not written yet");
}
