/** A fault in a test's directives or in the substitutions applied to them. */
export class ScriptError extends Error {
  /** The line of the test, where one is to blame. */
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Runs an action, and lets the caller add what it knows to a `ScriptError` from it. */
export function withContext<Result>(action: () => Result, explain: (message: string) => ScriptError): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof ScriptError) throw explain(error.message);
    if (error instanceof RangeError) throw explain("it is too long or nested too deeply");
    throw error;
  }
}
