import { readFileSync, writeFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ToolContext } from "./tool.ts";

/** Joins without normalising: the system, not the spelling, decides where `link/..` leads. */
export function pathFrom(cwd: string, path: string): string {
  return path === "" || isAbsolute(path) ? path : `${cwd}/${path}`;
}

const standardInputNames = new Set(["-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"]);
const standardOutputNames = new Set(["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]);
const standardErrorNames = new Set(["/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"]);

/** Reads a file that a tool was given. Names for standard input mean the tool's, not its host's. */
export async function readToolFile(context: ToolContext, path: string): Promise<Buffer> {
  return standardInputNames.has(path) ? context.stdin.readAll() : readFileSync(pathFrom(context.cwd, path));
}

/** Writes a file that a tool was given. Names for the standard streams mean the tool's, not its host's. */
export function writeToolFile(context: ToolContext, path: string, data: string | Uint8Array): void {
  if (standardOutputNames.has(path)) context.stdout.write(data);
  else if (standardErrorNames.has(path)) context.stderr.write(data);
  else writeFileSync(pathFrom(context.cwd, path), data);
}
