/** Quotes a word for a POSIX shell, in the style of Python's `shlex.quote`. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}
