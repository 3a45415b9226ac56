import pc from "picocolors";
import type { Output, ToolContext } from "../../support/tool.ts";
import { plainText, type Layout, type StyledLine, type TextStyle } from "./styled-text.ts";

const narrowest = 24;
const colors = pc.createColors(true);

const painters: Record<TextStyle, (text: string) => string> = {
  error: (text) => colors.bold(colors.red(text)),
  warning: (text) => colors.bold(colors.yellow(text)),
  note: (text) => colors.bold(colors.cyan(text)),
  strong: colors.bold,
  faint: colors.dim,
  expected: colors.red,
  actual: colors.green,
  "expected-mark": (text) => colors.inverse(colors.red(text)),
  "actual-mark": (text) => colors.inverse(colors.green(text)),
};

/** Output that is no terminal has no width, and colour only under FORCE_COLOR. */
export function layoutFor(output: Output, { env, cwd }: Pick<ToolContext, "env" | "cwd">): Layout {
  const { columns } = output;
  const isForced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  const isStyled = !env.NO_COLOR && (isForced || (columns !== undefined && env.TERM !== "dumb"));
  return { width: Math.max(columns ?? Infinity, narrowest), isStyled, cwd };
}

export function terminalText(lines: readonly StyledLine[], { isStyled }: Layout): string {
  if (!isStyled) return plainText(lines);
  const paint = (line: StyledLine): string =>
    line.map(({ text, style }) => (style && text ? painters[style](text) : text)).join("");
  return lines.map((line) => `${paint(line)}\n`).join("");
}
