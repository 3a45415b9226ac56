import { toBytes } from "../../support/bytes.ts";
import { UsageError, type OptionValues, type ParsedArguments } from "../../support/options.ts";

import type { Tool } from "../../support/tool.ts";
import { printModule } from "../ir/printer/print-module.ts";
import { stripDebugInfo } from "../ir/strip-debug-info.ts";
import type { Pass } from "../passes/pass.ts";
import { describeTool, parseArguments } from "./arguments.ts";
import { compilerTool } from "./failures.ts";
import { readModule, writeOutput, type ModuleRequest } from "./module-files.ts";
import { optionsWith, type optOptions } from "./opt-options.ts";
import { PassRunner, type Instrumentation } from "./pass-runner.ts";
import { parsePipeline, PipelineError, type Levels, type Stage } from "./pipeline.ts";

interface OptFlavour extends Pick<ModuleRequest, "typedPointers" | "architectures"> {
  readonly levels?: Levels;
  readonly overview: string;
  readonly passes: readonly Pass[];
}

function listPasses(passes: readonly Pass[]): string {
  const line = ({ name, parameters, summary }: Pass): string =>
    `  ${name}${parameters ? `<${Object.keys(parameters).join(";")}>` : ""}\n      ${summary}\n`;
  const ofLevel = (level: Pass["level"]): string =>
    passes
      .filter((pass) => pass.level === level)
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map(line)
      .join("");
  return `Module passes:\n${ofLevel("module")}Function passes:\n${ofLevel("function")}`;
}

/** The passes that options name, in their order, and then those of `-passes`. */
function chooseStages(
  tool: string,
  { given, values }: ParsedArguments<typeof optOptions>,
  { passes, levels = {} }: OptFlavour,
): Stage[] {
  const flagged = given.flatMap((option) =>
    Object.hasOwn(levels, option)
      ? [`default<${option}>`]
      : passes.filter((pass) => pass.flag === option).map((pass) => pass.name),
  );
  try {
    return [...flagged, values.passes].flatMap((text) => parsePipeline(text, passes, levels));
  } catch (error) {
    throw error instanceof PipelineError ? new UsageError(`${tool}: ${error.message}\n`) : error;
  }
}

function instrumentationOf(values: OptionValues<typeof optOptions>): Instrumentation {
  return {
    verify: values["verify-each"] ? "after each pass" : values["disable-verify"] ? "never" : "at the end",
    printsBefore: ({ name }) => values["print-before-all"] || values["print-before"].includes(name),
    printsAfter: ({ name }) => values["print-after-all"] || values["print-after"].includes(name),
    printedFunctions: values["filter-print-funcs"],
    printsWholeModule: values["print-module-scope"],
    time: values["time-passes"],
  };
}

/** A command that reads a module, runs the chosen passes and prints the result. */
export function createOptTool(flavour: OptFlavour): Tool {
  const { levels, overview, passes, ...dialect } = flavour;
  const table = optionsWith(passes, levels);
  return compilerTool(async (context, progress) => {
    const { name, stdout, stderr } = context;
    const parsed = parseArguments(context, table);
    const { values, positionals } = parsed;
    const description = describeTool(context, overview, table, values);
    if (description) return stdout.write(description);
    if (values["print-passes"]) return stdout.write(listPasses(passes));

    const stages = chooseStages(name, parsed, flavour);
    const { module, target } = await readModule(
      context,
      { path: positionals[0] ?? "-", values, ...dialect },
      progress,
    );
    if (values["strip-debug"]) stripDebugInfo(module);
    if (values["strip-named-metadata"]) module.namedMetadata.clear();
    const report = (text: string): void => stderr.write(toBytes(text));
    const shared = { module, target, options: values, given: new Set<string>(parsed.given), report };
    await new PassRunner(shared, instrumentationOf(values), progress).run(stages);
    if (!values["disable-output"])
      writeOutput(
        context,
        values.o,
        printModule(module, { keepsUseOrders: values["preserve-ll-uselistorder"] }),
      );
  });
}
