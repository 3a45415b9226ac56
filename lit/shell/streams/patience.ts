// Watching a pipe costs far more than reading it once. Most children end soon and write less than
// a pipe holds, so their output is left in the pipe until they do.

const patienceMilliseconds = 25;
/** How many waits are skipped after one that kept a child blocked. */
const eagerSpell = 50;

const waiting = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;
let eagerWaits = 0;

function wakeAll(): void {
  for (const wake of waiting) wake();
  waiting.clear();
}

/** Calls `wake` after a moment, unless the returned function is called first. */
export function afterPatience(wake: () => void): () => void {
  if (eagerWaits > 0) {
    eagerWaits--;
    queueMicrotask(wakeAll);
  } else if (waiting.size === 0) {
    // The child that is waited for keeps the process alive.
    timer = timer?.refresh() ?? setTimeout(wakeAll, patienceMilliseconds).unref();
  }
  waiting.add(wake);
  return () => waiting.delete(wake);
}

/** Says that a pipe was found full. The next children are likely to write as much. */
export function losePatience(): void {
  eagerWaits = eagerSpell;
}
