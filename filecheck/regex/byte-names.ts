// The names that POSIX gives to bytes and to classes of them, in the C locale.

/** Each pair of characters is the first and the last of a range. */
export const classRanges: ReadonlyMap<string, string> = new Map([
  ["alnum", "09AZaz"],
  ["alpha", "AZaz"],
  ["blank", "\t\t  "],
  ["cntrl", "\x01\x1f\x7f\x7f"],
  ["digit", "09"],
  ["graph", "!~"],
  ["lower", "az"],
  ["print", " ~"],
  ["punct", "!/:@[`{~"],
  ["space", "\t\r  "],
  ["upper", "AZ"],
  ["xdigit", "09AFaf"],
]);

/** Names of consecutive bytes, by the first of them. A slash separates the names of one byte. */
const nameRuns: Readonly<Record<string, string>> = {
  "\0": `NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed
    CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US`,
  " ": `space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe
    left-parenthesis right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop
    slash/solidus`,
  "0": `zero one two three four five six seven eight nine colon semicolon less-than-sign equals-sign
    greater-than-sign question-mark commercial-at`,
  "[": `left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent
    underscore/low-line grave-accent`,
  "{": "left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL",
};

export function namedByte(name: string): string | undefined {
  if (name.length === 1) return name;
  for (const [first, run] of Object.entries(nameRuns)) {
    const offset = run.split(/\s+/).findIndex((names) => names.split("/").includes(name));
    if (offset >= 0) return String.fromCharCode(first.charCodeAt(0) + offset);
  }
  return undefined;
}
