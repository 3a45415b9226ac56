import { inspect } from "node:util";
import { load } from "../../support/loader.ts";
import { packagePath } from "../../support/package-path.ts";
import { InconclusiveError, OutputError, ToolAbort, type Tool } from "../../support/tool.ts";
import type { BundledCompiler, ToolSettings } from "./settings.ts";

/** One of our own tools, loaded on first use. A fault in it is no crash that a test could expect. */
function ours(loadTool: () => Promise<Tool>): Tool {
  let tool: Tool | undefined;
  return async (context) => {
    try {
      return await (tool ??= await loadTool())(context);
    } catch (error) {
      if (error instanceof InconclusiveError || error instanceof ToolAbort || error instanceof OutputError)
        throw error;
      throw new InconclusiveError(`${context.name}: internal error: ${inspect(error)}`);
    }
  };
}

export function loadCompiler(name: BundledCompiler): Tool {
  return (load(`./${name}.js`) as { default: Tool }).default;
}

function compiler(name: BundledCompiler): Tool {
  return ours(async () => loadCompiler(name));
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

/** The bare name that a command's first word stands for, or the word itself. */
export function canonicalName(word: string, { aliases }: ToolSettings): string {
  return aliases && Object.hasOwn(aliases, word) ? aliases[word] : word;
}

export function findConfiguredTool(
  name: string,
  { overrides = {}, configured }: ToolSettings,
): Tool | undefined {
  if (Object.hasOwn(overrides, name)) return overrides[name];
  if (!configured || !Object.hasOwn(configured, name)) return undefined;
  return async (context) => (await import("./main-adapter.ts")).callUserTool(configured[name], context);
}

export function findOwnTool(name: string, settings: ToolSettings): Tool | undefined {
  const bundled = settings.bundled?.find((candidate) => candidate === name);
  if (bundled) return compilers[bundled];
  return settings.externalUtilities ? undefined : utilities.get(name);
}

/** Every name that runs in process, apart from the shell's built-in commands. */
export function toolNames({
  overrides,
  configured,
  bundled = [],
  externalUtilities,
}: ToolSettings): string[] {
  return [
    ...new Set([
      ...Object.keys({ ...overrides, ...configured }),
      ...bundled,
      ...(externalUtilities ? [] : utilities.keys()),
    ]),
  ];
}

/** What a tool in a process of its own exits with in place of throwing an `InconclusiveError`. */
export const inconclusiveExitCode = 125;

/**
 * The command that runs a tool as a process of its own, if it is a compiler or a configured one.
 * The utilities are never the subject of a resource limit, and Node cannot start under a tight one.
 */
export function commandForTool(
  name: string,
  args: readonly string[],
  settings: ToolSettings,
): string[] | undefined {
  const { overrides = {}, configured, configuredIn, bundled } = settings;
  if (Object.hasOwn(overrides, name)) return undefined;
  if (configured && Object.hasOwn(configured, name) ? !configuredIn : utilities.has(name)) return undefined;
  return [
    process.execPath,
    packagePath("dist/tool-process.js"),
    JSON.stringify({ configuredIn, bundled }),
    name,
    ...args,
  ];
}
