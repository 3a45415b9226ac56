// Files and outputs are byte strings, in which JavaScript's own idea of white space takes in parts of UTF-8.

/** A final newline does not start another line. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function stripEnd(line: string): string {
  let end = line.length;
  while (end > 0 && " \t\r\f\v".includes(line[end - 1])) end--;
  return line.slice(0, end);
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Works in JavaScript's regular expressions and in FileCheck's. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&");
}

/** What the runner or the updater would obey, even in the middle of a check. */
export const obeyedKeyword = "(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|UTC_ARGS):";

const specialText = new RegExp(`\\{\\{+|\\[\\[+|(?<=${obeyedKeyword.slice(0, -1)}):`, "g");

/** Hides keywords, and what would open a regular expression or a variable in a FileCheck pattern. */
export function escapeSpecialText(text: string): string {
  return text.replace(specialText, (run) => `{{${escapeRegex(run)}}}`);
}

/** Spreading very many lines into `push` would overflow the stack. */
export function appendAll(output: string[], lines: readonly string[]): void {
  for (const line of lines) output.push(line);
}
