import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeFolder } from "../../support/make-folder.ts";
import { testName, type Test } from "../config/suite.ts";
import { tryLock } from "../process/lock.ts";
import { mayUseTemporaries } from "../script/path-substitutions.ts";
import type { Runnable } from "../script/prepare.ts";
import { ScriptError } from "../script/script-error.ts";
import type { JobControl } from "./serve.ts";

const pollMilliseconds = 20;
/** How many time limits a test waits for another run of itself. */
const patience = 3;

function usesTemporaryFiles({ external, lines }: Runnable): boolean {
  return external || lines.some(({ command }) => mayUseTemporaries(command));
}

/** Whether this process is a command of the test, which would wait for itself. */
export function isStartedBy(test: Test): boolean {
  return process.env.LIT_CURRENT_TESTCASE === testName(test);
}

async function waitForLock(tempBase: string, timeout: number, control: JobControl): Promise<() => void> {
  const deadline = Date.now() + (timeout || Infinity) * patience * 1000;
  for (;;) {
    const unlock = await tryLock(tempBase);
    if (unlock) return unlock;
    if (Date.now() > deadline)
      throw new ScriptError(`another run of this test is still using ${tempBase}.tmp`);
    await sleep(pollMilliseconds);
    control.restartClock();
  }
}

/**
 * Readies a test's `%t`, and keeps any other tslit from it until the returned function is called: two runs
 * that shared the file could pass or fail on each other's output.
 */
export async function claimTemporaryFiles(
  test: Test,
  script: Runnable,
  timeout: number,
  control: JobControl,
): Promise<(() => void) | undefined> {
  const isNeeded = usesTemporaryFiles(script);
  try {
    makeFolder(dirname(script.tempBase));
  } catch (error) {
    // A test that writes nothing can run in a read-only tree.
    if (isNeeded || !existsSync(script.cwd)) throw error;
  }
  return isNeeded && !isStartedBy(test) ? waitForLock(script.tempBase, timeout, control) : undefined;
}
