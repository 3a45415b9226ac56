import { statSync } from "node:fs";
import { runAsCommand } from "../../support/command.ts";
import { setEngineFlags } from "../../support/engine-flags.ts";
import type { Tool } from "../../support/tool.ts";

/** Setting flags takes a few milliseconds, which a smaller input would not win back. */
const largeInputBytes = 200_000;

/** The time is spread over hundreds of functions. So optimise only the busiest, and inline only the smallest. */
const largeInputFlags = ["--interrupt-budget=400000", "--max-inlined-bytecode-size-cumulative=0"];

function namesLargeFile(argument: string): boolean {
  try {
    return statSync(argument).size > largeInputBytes;
  } catch {
    return false;
  }
}

/** Runs one of the compiler's tools as this process's command, with the engine set up for its input. */
export async function runCompilerCommand(name: string, tool: Tool): Promise<void> {
  if ([...process.argv.slice(2), "/dev/stdin"].some(namesLargeFile)) await setEngineFlags(...largeInputFlags);
  await runAsCommand(name, tool);
}
