// Decides which RUN lines get new checks, and which others have to run for their sake.
import { mayUseTemporaries } from "../script/path-substitutions.ts";
import type { Format } from "./format-options.ts";
import type { Mode } from "./mode.ts";
import { isFileCheck, type RunLine, type Stage } from "./run-lines.ts";
import { UpdateError } from "./update-error.ts";

/** FileCheck reads the whole test for each of them, so their cost is quadratic. */
const mostCheckingLines = 5000;

export interface Selection {
  /** The lines whose output becomes checks. */
  readonly generating: ReadonlySet<RunLine>;
  /** Those, the lines that must pass the same checks, and the lines that prepare for either. */
  readonly running: readonly RunLine[];
}

/** Whether a pipeline into FileCheck is one that the mode is made for. */
export function accepts(mode: Mode, stages: readonly Stage[], isTool: (stage: Stage) => boolean): boolean {
  return (
    mode.accepts?.(stages, isTool) ?? stages.slice(-1).some((stage) => isTool(stage) && !stage.isNegated)
  );
}

function generatingLines(
  lines: readonly RunLine[],
  mode: Mode,
  isTool: (stage: Stage) => boolean,
): RunLine[] {
  const checking = lines.filter(({ prefixes }) => prefixes.length > 0);
  if (checking.length === 0) throw new UpdateError("no RUN line gives this file to FileCheck");
  if (checking.length > mostCheckingLines)
    throw new UpdateError(`more than ${mostCheckingLines} RUN lines give this file to FileCheck; divide it`);
  if (!mode.tool) return checking;

  const accepted = checking.filter(({ producers }) => accepts(mode, producers, isTool));
  if (accepted.length > 0) return accepted;
  // The output may reach FileCheck through a file, or through other tools.
  const mayCheckTool = checking.filter(({ producers }) => !producers.some(({ isNegated }) => isNegated));
  if (mayCheckTool.length > 0 && lines.some(({ stages }) => stages.some(isTool))) return mayCheckTool;
  throw new UpdateError("no RUN line gives FileCheck the output of this mode's tool; see --mode and --tool");
}

export function selectLines(lines: readonly RunLine[], mode: Mode, format: Format): Selection {
  const isTool = ({ tool }: Stage): boolean => tool === format.tool || (mode.tool?.test(tool) ?? false);
  const generating = new Set(generatingLines(lines, mode, isTool));
  const prefixes = new Set([...generating].flatMap((line) => line.prefixes));
  const isChecked = (line: RunLine): boolean => line.prefixes.some((prefix) => prefixes.has(prefix));
  const usesTemporaries = ({ line }: RunLine): boolean => mayUseTemporaries(line.command);
  const areTemporariesRead = lines.some((line) => isChecked(line) && usesTemporaries(line));

  const mayPrepare = (line: RunLine): boolean => {
    if (line.stages.some((stage) => isFileCheck(stage) && stage.isNegated)) return false;
    // A command that still starts with `%` belongs to a suite that the file is not in.
    const isTest = line.stages.some(
      (stage) => isFileCheck(stage) || isTool(stage) || stage.tool.startsWith("%"),
    );
    return !isTest || (usesTemporaries(line) ? areTemporariesRead : line.writesFiles);
  };
  const running = lines
    .slice(0, lines.findLastIndex(isChecked) + 1)
    .filter((line) => isChecked(line) || mayPrepare(line));
  return { generating, running };
}
