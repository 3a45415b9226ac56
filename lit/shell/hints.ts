import { describeSignal, signals } from "../process/signals.ts";
import type { LineResult } from "./script.ts";

/** Advice on a failed script, whose last line is the one that failed. */
export function hintsFor(lines: readonly LineResult[]): string[] {
  const hints: string[] = [];
  const substituting = lines.findLast(({ commands }) =>
    commands.some(({ words }) => words.some((word) => word.includes("$("))),
  );
  if (substituting) {
    hints.push(
      `${substituting.line.label ?? "A command"}: '$(...)' is plain text in the internal shell, and nothing is substituted for it. ` +
        "Write the output to a file and use %{readfile:FILE}, or run the command with sh -c.",
    );
  }
  if (lines.at(-1)?.commands.some(({ exitCode }) => exitCode === -signals.SIGPIPE)) {
    hints.push(
      "A command was still writing after its reader had ended. To allow that, write '(COMMAND || true) | ...'.",
    );
  }
  const hiddenSignal = lines.at(-1)?.commands.find((command) => command.hiddenSignal)?.hiddenSignal;
  if (hiddenSignal)
    hints.push(`The command crashed (${describeSignal(hiddenSignal)}), which only 'not --crash' accepts.`);
  return hints;
}
