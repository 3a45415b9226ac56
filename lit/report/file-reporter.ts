import { writeFileAtomically } from "../../support/atomic-write.ts";
import { describeSystemError } from "../../support/system-error.ts";
import { RunError } from "../run/run-error.ts";
import type { Reporter, RunSummary } from "./events.ts";

/** Writes a file when the run ends, whole or not at all. */
export function fileReporter(path: string, render: (summary: RunSummary) => string): Reporter {
  return {
    wantsEveryOutput: true,
    onRunEnd(summary) {
      const text = render(summary);
      try {
        writeFileAtomically(path, text);
      } catch (error) {
        throw new RunError(`cannot write the report '${path}': ${describeSystemError(error)}`);
      }
    },
  };
}
