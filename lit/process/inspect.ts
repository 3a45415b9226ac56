import { readFileSync, readlinkSync, statSync } from "node:fs";
import type { Limits } from "./child.ts";

/** What another process of ours was started with, and would pass on to a child. */
export interface ProcessDetails {
  readonly argv: string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
  /** Undefined where they are the same as this process's. */
  readonly umask?: number;
  readonly limits?: Limits;
}

export interface OpenFile {
  /** Opens the same file or pipe again. */
  readonly path: string;
  readonly isPipe: boolean;
  readonly isNull: boolean;
  readonly identity: string;
  readonly position: number;
}

const limitNames = { v: "address space", n: "open files", s: "stack size", f: "file size" };

function read(pid: number, name: string): string {
  return readFileSync(`/proc/${pid}/${name}`, "utf8");
}

function readList(pid: number, name: string): string[] {
  return read(pid, name).split("\0").slice(0, -1);
}

function umaskOf(pid: number): number {
  return Number.parseInt(/^Umask:\s*(\d+)/m.exec(read(pid, "status"))?.[1] ?? "22", 8);
}

function changedLimits(pid: number): Limits | undefined {
  const tables = [read(pid, "limits"), read(process.pid, "limits")];
  const changes = Object.entries(limitNames).flatMap(([letter, name]) => {
    const [theirs, ours] = tables.map((table) =>
      Number(new RegExp(`^Max ${name} +(\\d+)`, "m").exec(table)?.[1] ?? Infinity),
    );
    return theirs === ours ? [] : [[letter, theirs] as const];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

export function inspectProcess(pid: number): ProcessDetails {
  const umask = umaskOf(pid);
  return {
    argv: readList(pid, "cmdline"),
    cwd: readlinkSync(`/proc/${pid}/cwd`),
    env: Object.fromEntries(
      readList(pid, "environ").map((entry) => entry.split(/=(.*)/s, 2) as [string, string]),
    ),
    umask: umask === umaskOf(process.pid) ? undefined : umask,
    limits: changedLimits(pid),
  };
}

export function descriptorPath(pid: number, descriptor: number): string {
  return `/proc/${pid}/fd/${descriptor}`;
}

/** Undefined for a descriptor that is closed. */
export function inspectDescriptor(pid: number, descriptor: number): OpenFile | undefined {
  const path = descriptorPath(pid, descriptor);
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status) return undefined;
  const position = Number(/\d+/.exec(read(pid, `fdinfo/${descriptor}`))?.[0]);
  return {
    path,
    isPipe: status.isFIFO(),
    isNull: readlinkSync(path) === "/dev/null",
    identity: `${status.dev}:${status.ino}`,
    position,
  };
}
