// What the command line and a module say about the target, taken together.
import type { ToolContext } from "../../support/tool.ts";
import { DataLayoutError } from "../ir/data-layout-syntax.ts";
import { DataLayout } from "../ir/data-layout.ts";
import type { IrFunction } from "../ir/function.ts";
import { defaultDataLayout } from "../targets/default-data-layout.ts";
import { TargetInfo } from "../targets/target-info.ts";
import { parseTriple } from "../targets/triple.ts";
import { inputError } from "./failures.ts";
import type { ModuleValues } from "./module-options.ts";

export function checkDataLayout(context: ToolContext, text: string): void {
  try {
    DataLayout.parse(text);
  } catch (error) {
    throw error instanceof DataLayoutError
      ? inputError(context, `<unknown>:0: error: ${error.message}`)
      : error;
  }
}

export function inferDataLayout(context: ToolContext, triple: string): string {
  const layout = triple && defaultDataLayout(parseTriple(triple));
  if (layout === undefined)
    context.stderr.write(`${context.name}: warning: failed to infer data layout from target triple\n`);
  return layout ?? "";
}

/** What triples call the architecture that `-march` names. */
export function architectureNamed(march: string): string {
  return march === "x86" ? "i386" : march.replace("x86-64", "x86_64");
}

export function targetFor(
  triple: string,
  values: Pick<ModuleValues, "mcpu" | "mattr" | "relocation-model" | "code-model">,
): TargetInfo {
  return new TargetInfo(triple, {
    cpu: values.mcpu,
    features: values.mattr,
    relocationModel: values["relocation-model"],
    codeModel: values["code-model"],
  });
}

export function chooseTarget(
  context: ToolContext,
  triple: string,
  values: ModuleValues,
  architectures: readonly string[] = [],
): TargetInfo {
  const [architecture] = triple.split("-");
  const chosen =
    triple && values.march ? triple.replace(architecture, architectureNamed(values.march)) : triple;
  const target = targetFor(chosen, values);
  if (target.isKnown || ["", "unknown", ...architectures].includes(architecture)) return target;
  if (target.triple.architecture === "unknown")
    throw inputError(context, `unrecognized architecture '${chosen.split("-")[0]}' provided.`);
  const reason = `unable to get target for '${triple}', see --version and --triple.`;
  context.stderr.write(
    `${context.name}: WARNING: failed to create target machine for '${triple}': ${reason}\n`,
  );
  return target;
}

/** A function keeps the processor that it names, and gains the features after its own. */
export function applyProcessor(
  module: { readonly functions: Iterable<IrFunction> },
  { mcpu, mattr }: Pick<ModuleValues, "mcpu" | "mattr">,
): void {
  for (const fn of module.functions) {
    if (mcpu && fn.attributes.getString("target-cpu") === undefined)
      fn.attributes = fn.attributes.withString("target-cpu", mcpu);
    if (mattr.length === 0) continue;
    const features = [fn.attributes.getString("target-features"), ...mattr].filter(Boolean);
    fn.attributes = fn.attributes.withString("target-features", features.join());
  }
}
