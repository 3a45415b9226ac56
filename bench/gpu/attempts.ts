// Calls our tools in process, for checks that list what went wrong and go on.
import { runTool } from "../../support/run-tool.ts";
import type { Tool } from "../../support/tool.ts";

export async function outputOf(tool: Tool, args: readonly string[], stdin: string): Promise<string> {
  const { exitCode, stdout, stderr } = await runTool(tool, args, { stdin });
  if (exitCode !== 0) throw new Error(String(stderr));
  return String(stdout);
}

/** A case's problem: what it returns, or what it throws. */
export async function problemOf(attempt: () => Promise<string | undefined>): Promise<string | undefined> {
  return attempt().catch((error: unknown) => String(error).slice(0, 400));
}
