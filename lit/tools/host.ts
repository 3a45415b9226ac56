import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { packagePath } from "../../support/package-path.ts";
import { BrokenPipe, InconclusiveError, ToolAbort, type Tool } from "../../support/tool.ts";
import type { BundledCompiler, ToolSettings } from "./settings.ts";

/** One of our own tools, loaded on first use. A fault in it is no crash that a test could expect. */
function ours(load: () => Promise<Tool>): Tool {
  let tool: Tool | undefined;
  return async (context) => {
    try {
      return await (tool ??= await load())(context);
    } catch (error) {
      if (error instanceof InconclusiveError || error instanceof ToolAbort || error instanceof BrokenPipe)
        throw error;
      throw new InconclusiveError(`${context.name}: internal error: ${inspect(error)}`);
    }
  };
}

function compiler(name: BundledCompiler): Tool {
  return ours(
    async () =>
      ((await import(pathToFileURL(packagePath(`dist/${name}.js`)).href)) as { default: Tool }).default,
  );
}

const utilities = new Map([
  ["FileCheck", ours(async () => (await import("../../filecheck/tool.ts")).fileCheckTool)],
  ["count", ours(async () => (await import("./count.ts")).countTool)],
  ["split-file", ours(async () => (await import("./split-file.ts")).splitFileTool)],
]);

const compilers: Record<BundledCompiler, Tool> = {
  opt: compiler("opt"),
  llc: compiler("llc"),
  "clspv-opt": compiler("clspv-opt"),
};

/** A user's function may use `console` and `process`. One that takes no context is a command's `main`. */
function configuredTool(tool: Tool): Tool {
  return async (context) => {
    const { runInProcessView, toolFromMain } = await import("./main-adapter.ts");
    return tool.length === 0 ? toolFromMain(tool as () => unknown)(context) : runInProcessView(tool, context);
  };
}

/** The bare name that a command's first word stands for, or the word itself. */
export function canonicalName(word: string, { aliases }: ToolSettings): string {
  return aliases && Object.hasOwn(aliases, word) ? aliases[word] : word;
}

export function findConfiguredTool(name: string, { configured }: ToolSettings): Tool | undefined {
  return configured && Object.hasOwn(configured, name) ? configuredTool(configured[name]) : undefined;
}

export function findOwnTool(name: string, settings: ToolSettings): Tool | undefined {
  const bundled = settings.bundled?.find((candidate) => candidate === name);
  if (bundled) return compilers[bundled];
  return settings.externalUtilities ? undefined : utilities.get(name);
}

/** Every name that runs in process, apart from the shell's built-in commands. */
export function toolNames({ configured = {}, bundled = [], externalUtilities }: ToolSettings): string[] {
  return [
    ...new Set([...Object.keys(configured), ...bundled, ...(externalUtilities ? [] : utilities.keys())]),
  ];
}
