import { inspect } from "node:util";
import {
  BrokenPipe,
  InconclusiveError,
  OutputError,
  ToolAbort,
  type Output,
  type Tool,
  type ToolContext,
} from "../../support/tool.ts";
import { signals } from "../process/signals.ts";
import { inconclusive, type Outcome } from "../shell/state.ts";

function complain(stderr: Output, message: string): void {
  try {
    stderr.write(`${message}\n`);
  } catch {
    // The stream that the tool broke may be this one.
  }
}

/** Calls a tool, and turns whatever it throws into the end that a process would have come to. */
export async function callTool(tool: Tool, context: ToolContext): Promise<Outcome> {
  try {
    const code = await tool(context);
    if (Number.isInteger(code)) return { exitCode: code === 0 ? 0 : code & 0xff || 1 };
    throw new InconclusiveError(`${context.name}: returned ${inspect(code)} instead of an exit code`);
  } catch (error) {
    if (error instanceof BrokenPipe) return { exitCode: -signals.SIGPIPE };
    if (error instanceof OutputError) {
      complain(context.stderr, `${context.name}: write error: ${error.message}`);
      return { exitCode: 1 };
    }
    if (error instanceof InconclusiveError) {
      complain(context.stderr, error.message);
      return inconclusive;
    }
    if (!(error instanceof ToolAbort)) complain(context.stderr, inspect(error));
    return { exitCode: -signals.SIGABRT };
  }
}
