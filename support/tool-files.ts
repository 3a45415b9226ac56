import { lstatSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { readPath } from "./read-whole.ts";
import type { ToolContext } from "./tool.ts";

/** Joins without normalising: the system, not the spelling, decides where `link/..` leads. */
export function pathFrom(cwd: string, path: string): string {
  return path === "" || isAbsolute(path) ? path : `${cwd}/${path}`;
}

const standardStreamPaths = new Map(
  ["stdin", "stdout", "stderr"].flatMap((name, descriptor) =>
    [`/dev/${name}`, `/dev/fd/${descriptor}`, `/proc/self/fd/${descriptor}`].map(
      (path) => [path, descriptor] as const,
    ),
  ),
);

/** 0, 1 or 2 for a path such as /dev/stdin. */
export function standardDescriptorOf(path: string): number | undefined {
  return standardStreamPaths.get(path);
}

export function namesStandardInput(path: string): boolean {
  return path === "-" || standardDescriptorOf(path) === 0;
}

/** Reads a file that a tool was given. Names for standard input mean the tool's, not its host's. */
export async function readToolFile(context: ToolContext, path: string): Promise<Buffer> {
  return namesStandardInput(path) ? context.stdin.readAll() : readPath(pathFrom(context.cwd, path));
}

export function failedAfterOpening(error: unknown): boolean {
  return error instanceof Error && "syscall" in error && error.syscall !== "open";
}

/** A file that is cut short could be taken for a whole one, so it is removed. */
function writeWhole(path: string, data: string | Uint8Array): void {
  try {
    writeFileSync(path, data);
  } catch (error) {
    if (failedAfterOpening(error) && lstatSync(path).isFile()) rmSync(path);
    throw error;
  }
}

/** Writes a file that a tool was given. Names for the standard streams mean the tool's, not its host's. */
export function writeToolFile(context: ToolContext, path: string, data: string | Uint8Array): void {
  if (path === "-" || standardDescriptorOf(path) === 1) context.stdout.write(data);
  else if (standardDescriptorOf(path) === 2) context.stderr.write(data);
  else writeWhole(pathFrom(context.cwd, path), data);
}
