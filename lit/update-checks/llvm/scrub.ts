import { splitLines } from "../../../support/lines.ts";
import { applyFilters } from "../filters.ts";
import type { Format } from "../format-options.ts";

function expandTabs(text: string): string {
  if (!text.includes("\t")) return text;
  return text.replace(/^.*\t/gm, (start) =>
    start.split("\t").reduce((line, part) => line + (line.length % 2 ? " " : "  ") + part),
  );
}

function trimLines(text: string): string {
  return text.replace(/(?<! ) +$/gm, "");
}

/** One blank after each word. Indentation stays, except before a word of one character. */
export function tidyIr(text: string): string {
  // Most output has nothing to tidy but for such a word, which is cheaper to look for than to replace.
  const isUntidy = /\t|[^ \n]  |^ +[^ \n] /m.test(text);
  return trimLines(isUntidy ? expandTabs(text.replace(/(?!^)[ \t]*([^ \t\n])[ \t]+/g, "$1 ")) : text);
}

/** One blank after each word, and at most three columns of indentation. */
export function tidyAssembly(text: string): string {
  return trimLines(text.replace(/(?!^)[ \t]+/gm, " ").replace(/^\t/gm, "  "));
}

export function filterBody(body: string, format: Format): string {
  return format.filters.length > 0 ? applyFilters(splitLines(body), format).join("\n") : body;
}

/** Of a function named `stress…`, only the last line is checked. */
export function checkedPart(name: string, body: string): string {
  return name.startsWith("stress") ? (splitLines(body).at(-1) ?? "") : body;
}
