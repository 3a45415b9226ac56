import type { ToolSettings } from "../tools/settings.ts";
import type { TestConfig } from "./suite.ts";

/** The in-process tools of a configuration. In a worker, the first call imports its `tslit.config.ts`. */
export async function toolSettingsFor(config: TestConfig): Promise<ToolSettings> {
  return { bundled: config.bundledCompilers, aliases: config.toolAliases };
}
