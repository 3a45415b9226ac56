/** A final newline does not start another line. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Each line keeps its newline, if it has one. */
export function linesWithEndings(text: string): string[] {
  return text.match(/[^\n]+\n?|\n/g) ?? [];
}

export function withFinalNewline(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

/** Spreading very many lines into `push` would overflow the stack. */
export function appendAll(output: string[], lines: readonly string[]): void {
  for (const line of lines) output.push(line);
}
