import { serveJobs } from "./serve.ts";
import { createTestHandler } from "./test-handler.ts";

// Nearly every test calls it, and a new worker has to wait for discovery anyway.
await import("../../filecheck/tool.ts");
await serveJobs(createTestHandler);
