export { ConfigurationError } from "./config/session.ts";
export type { Reporter, RunStart, RunSummary, StopReason } from "./report/events.ts";
export { TextReporter, type TextOptions } from "./report/text.ts";
export type { RunOptions, TestOrder } from "./run/options.ts";
export { mergeResults } from "./run/merge.ts";
export {
  isFailure,
  type Annotation,
  type ResultCode,
  type TestIdentity,
  type TestResult,
  type Timing,
} from "./run/result.ts";
export { RunError } from "./run/run-error.ts";
export { runTests, type RunOutcome } from "./run/run-tests.ts";
