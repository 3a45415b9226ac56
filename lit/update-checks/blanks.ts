// Files and outputs are byte strings, in which JavaScript's own idea of white space takes in parts of UTF-8.

export function stripEnd(line: string): string {
  let end = line.length;
  while (end > 0 && " \t\r\f\v".includes(line[end - 1])) end--;
  return line.slice(0, end);
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}
