import { readdirSync, readFileSync } from "node:fs";

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already gone.
  }
}

/** Each live process, with its parent and its session. */
function processTable(): { pid: number; parent: number; session: number }[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        const status = readFileSync(`/proc/${name}/stat`, "latin1");
        const [, parent, , session] = status.slice(status.lastIndexOf(")") + 2).split(" ");
        return [{ pid: Number(name), parent: Number(parent), session: Number(session) }];
      } catch {
        return [];
      }
    });
}

/** Kills a process, its descendants, and the session that it leads, if any. */
export function killProcessTree(root: number): void {
  const doomed = new Set<number>();
  // A stopped process starts no other, so the search ends with the whole tree.
  for (let found = [root]; found.length > 0;) {
    for (const pid of found) {
      doomed.add(pid);
      send(pid, "SIGSTOP");
    }
    found = processTable()
      .filter(({ pid, parent, session }) => !doomed.has(pid) && (doomed.has(parent) || doomed.has(session)))
      .map(({ pid }) => pid);
  }
  for (const pid of doomed) send(pid, "SIGKILL");
}
