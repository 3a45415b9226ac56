// A process that is killed outright cannot end its children, so a small shell stands by to do that.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Each line replaces the list. The input ends when this process does. */
const script = `end() {
  kill -s STOP -- $1
  for child in $(cat /proc/\${1#-}/task/*/children); do end $child; done
  kill -s KILL -- $1
}
while read -r line; do targets=$line; done
for target in $targets; do end $target; done`;

const targets = new Set<number>();
let input: Socket | undefined;

function startWatchdog(): Socket {
  const shell = spawn("/bin/sh", ["-c", script], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // A run is still right without it.
  shell.on("error", () => {}).unref();
  return (shell.stdin as Socket).on("error", () => {}).unref();
}

function sendTargets(): void {
  (input ??= startWatchdog()).write(`${[...targets].join(" ")}\n`);
}

/**
 * Has a child, or the group that it leads, killed with its descendants if this process ends before it calls
 * the returned function.
 */
export function killIfOrphaned(pid: number | undefined, scope: "process" | "group"): () => void {
  if (pid === undefined) return () => {};
  const target = scope === "group" ? -pid : pid;
  targets.add(target);
  sendTargets();
  return () => {
    targets.delete(target);
    sendTargets();
  };
}
