export interface LogParts {
  /** Negative for a signal. */
  readonly exitCode: number;
  /** The limit in seconds, if the test reached it. */
  readonly reachedTimeout?: number;
  readonly stdout?: string;
  readonly stderr?: string;
}

function section(stream: string, text: string | undefined): string {
  return text ? `Command Output (${stream}):\n--\n${text}\n--\n` : "";
}

/** One attempt's log, in lit's frame. */
export function renderLog({ exitCode, reachedTimeout, stdout, stderr }: LogParts): string {
  const timeout = reachedTimeout ? `Timeout: Reached timeout of ${reachedTimeout} seconds\n` : "";
  return `Exit Code: ${exitCode}\n${timeout}\n${section("stdout", stdout)}${section("stderr", stderr)}`;
}
