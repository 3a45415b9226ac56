import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileAtomically } from "../../support/atomic-write.ts";
import { makeFolder } from "../../support/make-folder.ts";
import { describeSystemError } from "../../support/system-error.ts";
import type { ToolContext } from "../../support/tool.ts";
import { isFailure } from "../run/result.ts";
import { RunError } from "../run/run-error.ts";
import type { Reporter, RunSummary } from "./events.ts";
import { withLogsCut } from "./logs.ts";
import { reportFormats, type ReporterName, type ReportFormat } from "./table.ts";

export interface ReportOptions {
  /** Absolute. Standard output by default. */
  readonly path?: string;
  /** Adds to the file. Otherwise it is replaced, whole or not at all. */
  readonly append?: boolean;
  readonly failuresOnly?: boolean;
}

function save(path: string, text: string, write: (path: string, text: string) => void): void {
  try {
    makeFolder(dirname(path));
    write(path, text);
  } catch (error) {
    throw new RunError(`cannot write the report '${path}': ${describeSystemError(error)}`);
  }
}

/** A shard's report leaves out the tests that it was not given, which other shards' reports have. */
function reported(summary: RunSummary, failuresOnly = false): RunSummary {
  const results = summary.results.filter((result) =>
    failuresOnly ? isFailure(result) : !summary.shard || result.code !== "EXCLUDED" || result.timing,
  );
  return { ...summary, results: withLogsCut(results) };
}

/** Writes one of the built-in reports when the run ends. */
export function fileReporter(
  name: ReporterName,
  { path, append, failuresOnly }: ReportOptions,
  context: Pick<ToolContext, "cwd" | "env" | "stdout">,
): Reporter {
  const format: ReportFormat = reportFormats[name];
  return {
    wantsEveryOutput: format.wantsEveryOutput,
    wantsExplanations: format.wantsExplanations,
    async onRunEnd(summary) {
      const text = (await format.load())(reported(summary, failuresOnly), context);
      if (path === undefined) context.stdout.write(text);
      else save(path, text, append ? appendFileSync : writeFileAtomically);
    },
  };
}
