import { createHook } from "node:async_hooks";
import { syncBuiltinESMExports } from "node:module";
import { divertGlobals } from "./divert-globals.ts";
import { currentView, ProcessExit, type ProcessView } from "./process-view.ts";

const running = new Set<ProcessView>();
let host: Pick<ProcessView, "cwd" | "exitCode">;
let active: typeof host;

/** Swaps what cannot be diverted. */
function activate(next: typeof host): void {
  if (next === active) return;
  active.exitCode = process.exitCode;
  try {
    active.cwd = process.cwd();
  } catch {
    // The command has removed its own folder.
  }
  active = next;
  process.exitCode = next.exitCode;
  process.chdir(next.cwd);
}

const hook = createHook({
  init: (id, type, _trigger, resource) => currentView.getStore()?.work.add(id, type, resource),
  destroy(id) {
    for (const view of running) view.work.remove(id);
  },
  before() {
    const view = currentView.getStore();
    if (view && !view.hasEnded) activate(view);
  },
});

function onUncaught(error: unknown): void {
  if (error instanceof ProcessExit) return;
  const culprit = currentView.getStore();
  for (const view of culprit ? [culprit] : running) view.crash(error);
}

/** Calls `start` with the process made the command's, and waits until the command exits or crashes. */
export async function runInView(view: ProcessView, start: () => Promise<void>): Promise<number> {
  divertGlobals();
  if (running.size === 0) {
    active = host = { cwd: process.cwd(), exitCode: process.exitCode };
    hook.enable();
    process.setUncaughtExceptionCaptureCallback(onUncaught);
  }
  running.add(view);
  try {
    activate(view);
    currentView.run(view, () => {
      syncBuiltinESMExports();
      start().catch(onUncaught);
    });
    return await view.ended;
  } finally {
    // An exit from a promise's callback surfaces as a rejection only after this turn of the event loop.
    await new Promise((resolve) => setImmediate(resolve));
    running.delete(view);
    syncBuiltinESMExports();
    if (running.size === 0) {
      process.setUncaughtExceptionCaptureCallback(null);
      hook.disable();
      activate(host);
    }
  }
}
