import type { Tool } from "../../support/tool.ts";
import { clspvPasses } from "../passes/clspv/passes.ts";
import { optPasses } from "../passes/table.ts";
import { createOptTool } from "./opt-driver.ts";

const clspvOpt: Tool = createOptTool({
  overview: "Runs clspv's passes over LLVM IR in text form",
  passes: [...clspvPasses, ...optPasses],
  typedPointers: "keep",
  architectures: ["spir", "spir64"],
});

export default clspvOpt;
