import { pathToFileURL } from "node:url";
import type { ToolSettings } from "../tools/settings.ts";
import type { ConfigExport, SuiteConfig } from "./define-config.ts";
import type { TestConfig, ToolModule } from "./suite.ts";

/** The shell tells a `main` from other tools by its lack of parameters. */
type ImportedConfig = SuiteConfig & { readonly tools?: ToolSettings["configured"] };

/** Evaluates a compiled `tslit.config.ts`. */
export async function importConfig({ path, params }: ToolModule): Promise<ImportedConfig> {
  process.setSourceMapsEnabled(true);
  const { default: exported } = (await import(pathToFileURL(path).href)) as { default: ConfigExport };
  return (typeof exported === "function" ? await exported({ params }) : exported) as ImportedConfig;
}

const imported = new Map<string, Promise<ImportedConfig>>();

/** The in-process tools of a configuration. In a worker, the first call imports its `tslit.config.ts`. */
export async function toolSettingsFor({
  bundledCompilers,
  toolAliases,
  toolModule,
}: TestConfig): Promise<ToolSettings> {
  const settings = { bundled: bundledCompilers, aliases: toolAliases };
  if (!toolModule) return settings;
  const config = imported.get(toolModule.path) ?? importConfig(toolModule);
  imported.set(toolModule.path, config);
  return {
    ...settings,
    configured: (await config).tools,
    configuredIn: toolModule,
  };
}
