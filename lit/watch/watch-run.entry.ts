// One run of `--watch`. Each has a fresh process, since a module that Node has loaded cannot be loaded anew.
import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { runAsCommand } from "../../support/command.ts";
import { MemoryOutput } from "../../support/memory-streams.ts";
import { packagePath } from "../../support/package-path.ts";
import type { ToolContext } from "../../support/tool.ts";
import { readCommandLine } from "../cli/command-line.ts";
import { main } from "../cli/main.ts";
import { runOptionsOf } from "../cli/run-options.ts";
import { ConfigurationError } from "../config/session.ts";
import { discover } from "../discovery/index.ts";
import type { Reporter } from "../report/events.ts";
import { History } from "../run/history.ts";
import { isFailure } from "../run/result.ts";
import { applyFilters, candidatesOf } from "../run/selection.ts";
import { loadedModules, noteModulesAtExit } from "./loaded-modules.ts";
import type { Planned, Selection, Tested } from "./messages.ts";
import { planOf, type Plan } from "./plan.ts";

function send(message: Planned | Tested): void {
  if (process.connected) process.send?.(message);
}

/** Prints nothing: the run finds the tests again, and says what there is to say. */
async function makePlan(context: ToolContext): Promise<Plan | undefined> {
  const options = runOptionsOf(readCommandLine(context), context);
  const unseen = new MemoryOutput();
  try {
    const discovery = await discover(options.paths, { ...options, stdout: unseen, stderr: unseen });
    discovery.close();
    const tests = applyFilters(candidatesOf(discovery.tests, new History()), options).map(({ test }) => test);
    return tests.length > 0
      ? planOf(
          tests,
          options.paths.map((path) => resolve(context.cwd, path)),
        )
      : undefined;
  } catch (error) {
    if (error instanceof ConfigurationError) return undefined;
    throw error;
  }
}

/** Has this process and its workers add the modules that they load to a file. */
function noteModulesIn(list: string): void {
  const probe = pathToFileURL(packagePath("dist/watch-probe.js"));
  process.env.TSLIT_MODULE_LIST = list;
  noteModulesAtExit();
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --import=${probe.href}`;
}

const informant: Reporter = {
  onTestResult: (result) => send({ kind: "tested", name: result.test.name, hasFailed: isFailure(result) }),
};

// The watcher has been killed outright.
process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
const [moduleList] = process.argv.splice(2, 1);
await runAsCommand("tslit", async (live) => {
  const context = { ...live, env: { ...live.env } };
  const plan = await makePlan(context);
  send({ kind: "planned", plan, modules: loadedModules() });
  const [{ names, failing }] = (await once(process, "message")) as [Selection];
  if (!plan) return main(context, {});
  if (names.length === 0) return 0;

  noteModulesIn(moduleList);
  const chosen = new Set(names);
  return main(context, { filter: (name) => chosen.has(name), first: failing, reporters: [informant] });
});
// A configuration may have left a timer or a server behind.
process.exit();
