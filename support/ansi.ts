/** The escape sequences that LLVM's tools write. Tests match them, so a colour library's will not do. */
export const ansi = {
  reset: "\x1b[0m",
  bold: "\x1b[1m",
  black: "\x1b[0;1;30m",
  red: "\x1b[0;1;31m",
  green: "\x1b[0;1;32m",
  blue: "\x1b[0;1;34m",
  magenta: "\x1b[0;1;35m",
  cyan: "\x1b[0;1;36m",
  onCyan: "\x1b[0;1;46m",
} as const;

export type Style = keyof typeof ansi;

/** Gives a text a style, or leaves it alone. */
export type Paint = (style: Style, text: string) => string;

export function painter(colored: boolean): Paint {
  return colored ? (style, text) => ansi[style] + text + ansi.reset : (_style, text) => text;
}
