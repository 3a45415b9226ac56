import { memoryInput, MemoryOutput } from "../../support/memory-streams.ts";
import { UsageError } from "../../support/options.ts";
import type { ToolContext } from "../../support/tool.ts";
import { check, openFile, readArguments } from "../invocation.ts";
import { explainRun } from "./explain-run.ts";
import type { CheckExplanation } from "./mismatch.ts";

export interface FileCheckCall extends Pick<ToolContext, "args" | "cwd" | "env"> {
  /** What the call read from standard input. */
  readonly input: Uint8Array;
}

/** Makes a call of the command again, and says why it fails. Bad arguments give no mismatch. */
export async function explainCall({ args, cwd, env, input }: FileCheckCall): Promise<CheckExplanation> {
  const unseen = new MemoryOutput();
  const context = {
    name: "FileCheck",
    args,
    cwd,
    env,
    stdin: memoryInput(input),
    stdout: unseen,
    stderr: unseen,
  };
  try {
    const parsed = readArguments(context);
    const [checkPath] = parsed.positionals;
    if (checkPath)
      return explainRun(await check(await openFile(context, checkPath, "check"), parsed, context));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
  }
  return { mismatches: [], isPartial: false };
}
