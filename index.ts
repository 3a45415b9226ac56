export type { Input, Output, Tool, ToolContext } from "./support/tool.ts";
export { runTool, type ToolRun, type ToolRunOptions } from "./support/run-tool.ts";
