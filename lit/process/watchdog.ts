// A process that is killed outright cannot end its children, so a small shell stands by to do that.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Each line replaces the list. The input ends when this process does. */
const script = "while read -r line; do targets=$line; done; kill -s KILL -- $targets";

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

/** Has a child, or the group that it leads, killed if this process ends before it calls the returned function. */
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
