// Runs one tool as a process of its own, so that `ulimit` applies to it.
import { runAsCommand } from "../../support/command.ts";
import { importConfig } from "../config/configured-tools.ts";
import { descriptorPath } from "../process/inspect.ts";
import { fileSource } from "../shell/streams/files.ts";
import { ToolInput } from "../shell/streams/tool-input.ts";
import { callTool } from "./call.ts";
import { findConfiguredTool, findOwnTool, inconclusiveExitCode } from "./host.ts";
import type { ToolSettings } from "./settings.ts";

const [encodedSettings, name] = process.argv.splice(2, 2);
const settings = JSON.parse(encodedSettings) as ToolSettings;
const configured = settings.configuredIn && (await importConfig(settings.configuredIn)).tools;
const tool = findConfiguredTool(name, { configured }) ?? findOwnTool(name, settings);
if (!tool) throw new Error(`there is no tool named ${name}`);

await runAsCommand(name, async (context) => {
  const stdin = new ToolInput(fileSource(descriptorPath(process.pid, 0)));
  const { exitCode, isInconclusive } = await callTool(tool, { ...context, stdin });
  if (exitCode < 0) process.kill(process.pid, "SIGABRT");
  return isInconclusive ? inconclusiveExitCode : exitCode;
});
process.exit();
