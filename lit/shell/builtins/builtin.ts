import { realpathSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { parseArgs, type ParseArgsConfig } from "node:util";
import { describeSystemError } from "../../../support/system-error.ts";
import type { Tool } from "../../../support/tool.ts";
import { namesStandardInput, pathFrom } from "../../../support/tool-files.ts";
import type { ShellState } from "../state.ts";

export interface BuiltinCall {
  readonly args: readonly string[];
  readonly state: ShellState;
  /** Whether lit would run its own version, as it does for `echo` only outside a pipeline. */
  readonly standsAlone: boolean;
}

/** Checks a call and returns what carries it out, or undefined to leave it to the real program. */
export type Builtin = (call: BuiltinCall) => Tool | undefined;

type Options = NonNullable<ParseArgsConfig["options"]>;
type Parsed<Table extends Options> = ReturnType<typeof parseArgs<{ options: Table; allowPositionals: true }>>;

/** Undefined when there is an option that the table lacks. */
export function parseOptions<const Table extends Options>(
  args: readonly string[],
  options: Table,
): Parsed<Table> | undefined {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true });
  } catch {
    return undefined;
  }
}

const largestInProcessFile = 64 * 1024 * 1024;

/** Whether reading an operand whole could block or fill memory, so that the real program should do it. */
export function needsStreaming(operand: string, cwd: string): boolean {
  if (namesStandardInput(operand) || operand === "/dev/null") return false;
  try {
    const status = statSync(pathFrom(cwd, operand));
    return status.isFile() ? status.size > largestInProcessFile : !status.isDirectory();
  } catch {
    return false;
  }
}

/** A failed system call in Python's words, which lit's built-in commands print. */
export function describeAsPython(error: unknown, path: string): string {
  const description = describeSystemError(error);
  return `[Errno ${Math.abs((error as NodeJS.ErrnoException).errno ?? 0)}] ${description}: '${path}'`;
}

/** lit follows the links in a relative path, and leaves an absolute one as it is. */
export function absoluteAsLit(cwd: string, path: string): string {
  if (isAbsolute(path)) return path;
  try {
    return realpathSync.native(pathFrom(cwd, path));
  } catch {
    return resolve(cwd, path);
  }
}
