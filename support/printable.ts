/** Drops colour sequences, and shows other control characters as their pictures, such as ␀. */
export function printable(text: string): string {
  return text
    .replace(/\x1b\[[\d;]*m/g, "")
    .replace(/\r\n/g, "\n")
    .replace(/[\0-\x08\v-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)))
    .replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, "\ufffd");
}

/** The same, for a place where a line break would start something else. */
export function printableLine(text: string): string {
  return printable(text.replaceAll("\n", "␊"));
}
