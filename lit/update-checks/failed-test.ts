import { describeFailedCall, isSystemError } from "../../support/system-error.ts";
import { sourcePath, type Test } from "../config/suite.ts";
import type { Runnable } from "../script/prepare.ts";
import { readTest } from "../script/read-test.ts";
import { failedCommandIn, type ScriptResult } from "../shell/script.ts";
import { refreshExpectedFile } from "./failed-diff.ts";
import { generatorOf } from "./note.ts";
import { TestFile } from "./test-file.ts";
import { updateTest } from "./update-test.ts";

async function regenerate(test: Test): Promise<string | undefined> {
  const path = sourcePath(test);
  if (generatorOf(new TestFile(path, readTest(path) ?? "").lines) === undefined) return undefined;
  const {
    status,
    reason,
    warnings = [],
  } = await updateTest(test, { scratch: test.config.environment.TMPDIR }, { isDuringRun: true });
  const outcome = {
    changed: `updated ${path}`,
    unchanged: "the checks are up to date",
    skipped: reason,
    failed: reason,
  };
  return [outcome[status], ...warnings].map((message) => `update-checks: ${message}`).join("\n");
}

/** What `tslit --update-tests` does for a test that has failed. Gives the lines to add to its log. */
export async function updateFailedTest(test: Test, script: Runnable, result: ScriptResult): Promise<string> {
  const failed = failedCommandIn(result);
  let message: string | undefined;
  try {
    message = refreshExpectedFile(failed?.words ?? [], sourcePath(test), script) ?? (await regenerate(test));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    message = `cannot update the test: ${describeFailedCall(error)}`;
  }
  return message === undefined ? "" : `${message.replace(/^/gm, "# ")}\n`;
}
