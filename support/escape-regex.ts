/** A regular expression for exactly this text, in POSIX's, Python's and JavaScript's dialects. */
export function escapeRegex(text: string): string {
  return text.replace(/[()^$|*+?.[\]\\{}]/g, "\\$&");
}
