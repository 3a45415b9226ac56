/** Quotes a word for a POSIX shell, in the style of Python's `shlex.quote`. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

const wordPart = /([^\s'"\\]+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|(\s+)|./gs;

/** The opposite, as `shlex.split`: it knows quotes and backslashes only. Undefined if one is left open. */
export function splitWords(text: string): string[] | undefined {
  const words: string[] = [];
  let isInWord = false;
  for (const [, plain, single, double, escaped, blank] of text.matchAll(wordPart)) {
    const part = plain ?? single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped;
    if (part !== undefined) words.push((isInWord ? words.pop() : "") + part);
    else if (blank === undefined) return undefined;
    isInWord = part !== undefined;
  }
  return words;
}
