import { noControl } from "../worker/serve.ts";
import { createTestHandler } from "../worker/test-handler.ts";
import type { TestPool } from "./test-run.ts";

/** Runs the tests in this process, one after the other, so that a debugger attached to it sees the tools. */
export const singleProcessPool: TestPool = {
  warmUp() {},
  async run(batch) {
    const handle = createTestHandler(batch.setup);
    const stopped = new Promise<undefined>((resolve) =>
      batch.signal?.addEventListener("abort", () => resolve(undefined)),
    );
    for (let index = 0; index < batch.count && !batch.signal?.aborted; index++) {
      const result = await Promise.race([handle(batch.job(index), noControl), stopped]);
      if (result) batch.onResult(index, result);
    }
  },
  async close() {},
};
