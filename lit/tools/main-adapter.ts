import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Tool, ToolContext } from "../../support/tool.ts";
import { asShell, ProcessView } from "./process-view.ts";
import { runInView } from "./run-in-view.ts";

const madeFromMain = new WeakSet<Tool>();

async function untilIdle(view: ProcessView): Promise<void> {
  await nextTurn();
  while (!view.hasEnded && (!view.work.isDone || view.input.isWaiting)) await sleep(1);
}

/**
 * Makes a tool of an existing command's `main`, which is passed the arguments.
 * It ends as a process does: by `process.exit`, or when it has returned and left nothing pending.
 * A number that it returns is the exit code.
 */
export function toolFromMain(main: (args: string[]) => unknown): Tool {
  const tool: Tool = async (context) => {
    const view = new ProcessView(context);
    await view.input.prefetch();
    try {
      return await runInView(view, async () => {
        const result = await main([...context.args]);
        if (typeof result === "number") process.exitCode = result;
        await asShell(() => untilIdle(view));
        if (!view.hasEnded) view.exit();
      });
    } finally {
      view.work.cancelTimers();
    }
  };
  madeFromMain.add(tool);
  return tool;
}

/** Calls a user's function, which may use `console` and `process`. One that takes no context is a `main`. */
export async function callUserTool(tool: Tool, context: ToolContext): Promise<number> {
  if (madeFromMain.has(tool)) return tool(context);
  if (tool.length === 0) return toolFromMain(tool as () => unknown)(context);
  const view = new ProcessView(context);
  const { 1: stdout, 2: stderr } = view.outputs;
  return runInView(view, async () => view.finish(await tool({ ...context, stdout, stderr })));
}
