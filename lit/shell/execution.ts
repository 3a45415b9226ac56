import type { Child } from "../process/child.ts";
import type { PlanningRules } from "./plan.ts";
import type { ScriptLine, ScriptOptions } from "./script.ts";
import type { Dialect } from "./syntax.ts";

/** What all the commands of a script share. */
export interface Execution extends PlanningRules {
  readonly options: ScriptOptions;
  readonly children: Set<Child>;
  /** Resolves a moment after the script is aborted, when it is no use waiting for a command any longer. */
  readonly abandoned?: Promise<void>;
  line: ScriptLine;
}

/** How long killed commands have to deliver the rest of their output. */
const graceMilliseconds = 100;

/** Gives a script its execution, whose children are killed if the script is aborted. */
export async function withExecution<Result>(
  options: ScriptOptions,
  dialect: Dialect,
  run: (execution: Execution) => Promise<Result>,
): Promise<Result> {
  const { signal, tools = {} } = options;
  const children = new Set<Child>();
  let abort = (): void => {};
  const abandoned =
    signal &&
    new Promise<void>((resolve) => {
      abort = () => {
        for (const child of children) child.kill();
        setTimeout(resolve, graceMilliseconds);
      };
      signal.addEventListener("abort", abort);
    });
  try {
    return await run({ options, dialect, tools, children, abandoned, line: { command: "" } });
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
