import { memoryInput, MemoryOutput } from "./memory-streams.ts";
import type { Tool, ToolContext } from "./tool.ts";

export interface ToolRunOptions extends Partial<Pick<ToolContext, "name" | "cwd" | "env">> {
  readonly stdin?: string | Uint8Array;
}

export interface ToolRun {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: Buffer;
}

/** Calls a tool with its streams in memory. Whatever the tool throws is thrown on. */
export async function runTool(
  tool: Tool,
  args: readonly string[],
  options: ToolRunOptions = {},
): Promise<ToolRun> {
  const { name = tool.name, cwd = process.cwd(), env = process.env, stdin = "" } = options;
  const stdout = new MemoryOutput();
  const stderr = new MemoryOutput();
  const exitCode = await tool({ name, args, cwd, env, stdin: memoryInput(stdin), stdout, stderr });
  return { exitCode, stdout: stdout.bytes(), stderr: stderr.bytes() };
}
