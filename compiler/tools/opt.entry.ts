import type { Tool } from "../../support/tool.ts";
import { optLevels } from "../passes/levels.ts";
import { optPasses } from "../passes/table.ts";
import { createOptTool } from "./opt-driver.ts";

const opt: Tool = createOptTool({
  overview: "Runs passes over LLVM IR in text form",
  passes: optPasses,
  levels: optLevels,
});

export default opt;
