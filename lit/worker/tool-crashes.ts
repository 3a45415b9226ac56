// A tool that exhausts its memory takes the worker with it, and the script with that. So that this is a
// crash like any other, which `not --crash` and XFAIL can expect and the log can place, the test runs
// again in a new worker, where the fatal call is not made but ends at once as a crash.
import { ToolAbort, type Tool } from "../../support/tool.ts";
import type { JobControl } from "./serve.ts";
import type { FatalCall } from "./test-job.ts";

/** Follows one test's calls of its configuration's tools. */
export class ToolCrashes {
  private readonly fatalCalls: readonly FatalCall[];
  private readonly control: JobControl;
  private readonly active = new Set<number>();
  private calls = 0;
  private replayed = 0;

  constructor(fatalCalls: readonly FatalCall[], control: JobControl) {
    this.fatalCalls = fatalCalls;
    this.control = control;
  }

  /** False if the script took another course this time, which would hide a crash. */
  get allReplayed(): boolean {
    return this.replayed === this.fatalCalls.length;
  }

  watch(tools: Readonly<Record<string, Tool>>): Record<string, Tool> {
    return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, this.watched(tool)]));
  }

  private watched(tool: Tool): Tool {
    const watched: Tool = async (context) => {
      const call = ++this.calls;
      const fatal = this.fatalCalls.find((candidate) => candidate.call === call);
      if (fatal) {
        this.replayed++;
        process.stderr.write(fatal.lastWords);
        throw new ToolAbort();
      }
      this.active.add(call);
      this.markSuspect();
      try {
        return await tool(context);
      } finally {
        this.active.delete(call);
        this.markSuspect();
      }
    };
    // The shell tells a tool from a command's `main` by this. It makes `process.stderr` the call's for both.
    return Object.defineProperty(watched, "length", { value: tool.length });
  }

  /** With two calls under way, a death cannot be put down to either. */
  private markSuspect(): void {
    const [first = 0] = this.active;
    this.control.mark(this.active.size === 1 ? first : 0);
  }
}
