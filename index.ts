export {
  assertFileCheck,
  fileCheck,
  FileCheckError,
  fileCheckTool,
  type FileCheckDiagnostic,
  type FileCheckOptions,
  type FileCheckResult,
} from "./filecheck/index.ts";
export {
  defineConfig,
  type ConfigContext,
  type FolderConfig,
  type SuiteConfig,
} from "./lit/config/define-config.ts";
export type { Explanation } from "./lit/explain/explanation.ts";
export * from "./lit/index.ts";
export { toolFromMain } from "./lit/tools/main-adapter.ts";
export { runTool, type ToolRun, type ToolRunOptions } from "./support/run-tool.ts";
export {
  InconclusiveError,
  ToolAbort,
  type Input,
  type Output,
  type Tool,
  type ToolContext,
} from "./support/tool.ts";
