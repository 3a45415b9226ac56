import { AsyncResource } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Tool, ToolContext } from "../../support/tool.ts";

/** Calls a tool with `console` and `process` made its own, in case it uses them. */
export async function runInProcessView(tool: Tool, context: ToolContext): Promise<number> {
  const { ProcessView, runInView } = await import("./process-view.ts");
  const view = new ProcessView(context);
  return runInView(view, async () => view.finish(await tool(context)));
}

/**
 * Makes a tool of an existing command's `main`, which is passed the arguments.
 * It ends as a process does: by `process.exit`, or when it has returned and left nothing pending.
 * A number that it returns is the exit code.
 */
export function toolFromMain(main: (args: string[]) => unknown): Tool {
  return async (context) => {
    const { ProcessView, runInView } = await import("./process-view.ts");
    const view = new ProcessView(context);
    await view.input.prefetch();

    // Bound out here, so that the waiting does not count as the command's own work.
    const untilIdle = AsyncResource.bind(async () => {
      await nextTurn();
      while (!view.hasEnded && (!view.work.isDone || view.input.isWaiting)) await sleep(1);
    });
    try {
      return await runInView(view, async () => {
        const result = await main([...context.args]);
        if (typeof result === "number") process.exitCode = result;
        await untilIdle();
        if (!view.hasEnded) view.exit();
      });
    } finally {
      view.work.cancelTimers();
    }
  };
}
