import { readdirSync, readFileSync } from "node:fs";

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already gone.
  }
}

/** Empty for a process that has gone, or is another user's. */
function readProcessFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function processTable(): { pid: number; parent: number; session: number; start: number }[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      const status = readProcessFile(name, "stat");
      const fields = status
        .slice(status.lastIndexOf(")") + 2)
        .split(" ")
        .map(Number);
      return status ? [{ pid: Number(name), parent: fields[1], session: fields[3], start: fields[19] }] : [];
    });
}

/** Kills processes, their descendants, and any sessions that they lead. */
export function killProcessTree(...roots: number[]): void {
  const doomed = new Set<number>();
  // A stopped process starts no other, so the search ends with the whole tree.
  for (let found = roots; found.length > 0;) {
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

/** Kills the daemons, which have no tie left to us, that were started with this `NAME=value` of ours. */
export function killProcessesWith(variable: string): void {
  const table = processTable();
  const ourStart = table.find(({ pid }) => pid === process.pid)?.start ?? Infinity;
  const marked = table.filter(
    ({ pid, start }) => start >= ourStart && readProcessFile(pid, "environ").split("\0").includes(variable),
  );
  killProcessTree(...marked.map(({ pid }) => pid));
}
