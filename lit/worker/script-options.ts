import { toolSettingsFor } from "../config/configured-tools.ts";
import { testName, type Test } from "../config/suite.ts";
import type { Runnable } from "../script/prepare.ts";
import type { ScriptOptions } from "../shell/index.ts";
import type { ExecutionSettings } from "./test-job.ts";

/** How the shell is to run a test's commands. */
export async function scriptOptions(
  test: Test,
  { cwd, external, tempBase }: Pick<Runnable, "cwd" | "external" | "tempBase">,
  settings: Partial<Pick<ExecutionSettings, "environment" | "externalUtilities" | "valgrind">>,
): Promise<ScriptOptions> {
  const { config } = test;
  return {
    cwd,
    env: { ...config.environment, ...settings.environment, LIT_CURRENT_TESTCASE: testName(test) },
    pipefail: config.pipefail,
    tools: { ...(await toolSettingsFor(config)), externalUtilities: settings.externalUtilities },
    bash: external ? { scriptPath: `${tempBase}.script`, wrapper: settings.valgrind } : undefined,
  };
}
