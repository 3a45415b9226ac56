import { inspect } from "node:util";
import { serveJobs } from "../worker/serve.ts";
import { tuneEngine } from "../worker/tune-engine.ts";
import type { UpdateResult } from "./request.ts";
import type { UpdateJob, UpdateSetup } from "./update-files.ts";
import { updateTest } from "./update-test.ts";

await tuneEngine();
await serveJobs<UpdateSetup, UpdateJob, UpdateResult>(({ request, suites, configs }) => async (job) => {
  const test = { suite: suites[job.suite], config: configs[job.config], pathInSuite: job.pathInSuite };
  try {
    return await updateTest(test, request, job);
  } catch (error) {
    return { status: "failed", reason: `internal error: ${inspect(error)}` };
  }
});
