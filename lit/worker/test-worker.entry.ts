import { serveJobs } from "./serve.ts";
import { createTestHandler } from "./test-handler.ts";

await serveJobs(createTestHandler);
