import { preparePipes } from "../process/pipe.ts";
import { loadCompiler } from "../tools/host.ts";
import { serveJobs, whileThereIsNoWork } from "./serve.ts";
import { createTestHandler } from "./test-handler.ts";
import { expectsBundledTools } from "./test-job.ts";

await whileThereIsNoWork(
  () => import("../../filecheck/tool.ts"),
  process.argv.includes(expectsBundledTools) ? () => loadCompiler("opt") : preparePipes,
);
await serveJobs(createTestHandler);
