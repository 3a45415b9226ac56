import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { tryLock } from "../process/lock.ts";
import { UpdateError } from "./update-error.ts";

const pollMilliseconds = 25;
/** The other update may be suspended, and never end. */
const patienceMilliseconds = 60_000;

/** Waits for any other update of the test to end, since the commands of both would write the same `%t`. */
export async function inTurn<Result>(path: string, update: () => Promise<Result>): Promise<Result> {
  // Paths that merely look alike must not share a lock, since a long wait is a failure.
  const name = `update-${createHash("sha1").update(path).digest("hex")}`;
  for (let waited = 0; waited < patienceMilliseconds; waited += pollMilliseconds) {
    const unlock = await tryLock(name);
    if (unlock) return update().finally(unlock);
    await setTimeout(pollMilliseconds);
  }
  throw new UpdateError("another update of this file has been running for over a minute");
}
