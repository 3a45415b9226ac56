import { setTimeout } from "node:timers/promises";
import { sourcePath, type Test } from "../config/suite.ts";
import { tryLock } from "../process/lock.ts";
import { pathsOf } from "../script/path-substitutions.ts";
import { isStartedBy } from "../worker/temporary-files.ts";
import { UpdateError } from "./update-error.ts";

const pollMilliseconds = 25;
/** The other update may be suspended, and never end. */
const patienceMilliseconds = 60_000;

async function holding<Result>(lock: string, update: () => Promise<Result>): Promise<Result> {
  for (let waited = 0; waited < patienceMilliseconds; waited += pollMilliseconds) {
    const unlock = await tryLock(lock);
    if (unlock) return update().finally(unlock);
    await setTimeout(pollMilliseconds);
  }
  throw new UpdateError("another update or run of this test has been going on for over a minute");
}

/** Waits for any other update or run of the test to end, since the commands of both would write the same `%t`. */
export function inTurn<Result>(
  test: Test,
  { isDuringRun }: { isDuringRun: boolean },
  update: () => Promise<Result>,
): Promise<Result> {
  const withFile = (): Promise<Result> => holding(`update-${sourcePath(test)}`, update);
  return isDuringRun || isStartedBy(test) ? withFile() : holding(pathsOf(test).tempBase, withFile);
}
