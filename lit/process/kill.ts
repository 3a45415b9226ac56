import { processTable, readProcessFile } from "./process-table.ts";

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already gone.
  }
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
