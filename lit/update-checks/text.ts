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

/** Hides what would open a regular expression or a variable in a FileCheck pattern. */
export function escapeBrackets(text: string): string {
  return text.replace(/\{\{+|\[\[+/g, (run) => `{{${escapeRegex(run)}}}`);
}
