import { painter } from "../../support/ansi.ts";

/** The text of `--dump-input=help`. Its first line and the start of its last are LLVM's, which tests match. */
export function dumpLegend(colored: boolean): string {
  const paint = painter(colored);
  const entry = (sign: string, meaning: string): string =>
    `  - ${paint("bold", sign)}${" ".repeat(8 - sign.length)}${meaning}\n`;
  return [
    "The following description was requested by -dump-input=help to\n",
    "explain how to read the input dump.\n\n",
    "These options shape the dump, on the command line or in FILECHECK_OPTS:\n\n",
    "  -dump-input=always|fail|never   when it is printed\n",
    "  -dump-input-filter=<kind>       which lines it is built around\n",
    "  -dump-input-context=<N>         how many lines it shows around those\n",
    "  -v, -vv                         whether it shows searches that went well\n",
    "  -color                          colour even when the output is captured\n\n",
    "Each line of the input is followed by the results of the searches that touch it:\n\n",
    entry("L:", "line L of the input, with a space in place of its line feed"),
    entry("T:L", "the directive of type T on line L of the check file"),
    entry("T:impI", "the I-th -implicit-check-not, counting from 1"),
    entry("T:L'N", "result N, counting from 0, of a directive that has several"),
    entry("^~~", "a match that was wanted (shown with -v)"),
    entry("!~~", "a match that is forbidden, on the wrong line, or taken by another DAG"),
    entry("X~~", "a range that was searched without a match"),
    entry("?", "the text that comes closest to a pattern with no match"),
    entry("...", "lines that the filter leaves out"),
    `  - colors ${paint("green", "success")}, ${paint("red", "error")}, ${paint("magenta", "fuzzy match")}, `,
    `${paint("cyan", "discarded match")}, ${paint("onCyan", "unmatched input")}\n`,
  ].join("");
}
