import { readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly session: number;
  /** In clock ticks since the machine started. */
  readonly start: number;
}

/** Far too short for the kernel to come round to the same process number again. */
const bystanderSeconds = 1;

let bystanders: { readonly pids: ReadonlySet<number>; readonly until: number } | undefined;

function allPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

/** Empty for a process that has gone, or is another user's. */
export function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/**
 * For a process that has started no other yet. It leaves those that run now out of the table for a while,
 * since reading about them all would be much of a short run.
 */
export function ignoreBystanders(): void {
  bystanders ??= {
    pids: new Set(allPids().filter((pid) => pid !== process.pid)),
    until: process.uptime() + bystanderSeconds,
  };
}

function entryOf(pid: number): ProcessEntry | undefined {
  const status = readProcessFile(pid, "stat");
  // The fields follow the program's name, which may hold anything.
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  const [parent, session, start] = [fields[1], fields[3], fields[19]].map(Number);
  return status ? { pid, parent, session, start } : undefined;
}

export function processTable(): ProcessEntry[] {
  const ignored = bystanders && process.uptime() < bystanders.until ? bystanders.pids : undefined;
  return allPids().flatMap((pid) => (ignored?.has(pid) ? [] : (entryOf(pid) ?? [])));
}
