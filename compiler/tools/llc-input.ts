// Reads llc's input, and chooses the target for it.
import type { Source } from "../../support/source.ts";
import type { ToolContext } from "../../support/tool.ts";
import type { Backend, Compilation, LlcValues } from "../codegen/backend.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { parseModule } from "../ir/parser/parse-module.ts";
import { UnsupportedError } from "../passes/pass.ts";
import { defaultDataLayout } from "../targets/default-data-layout.ts";
import type { TargetInfo } from "../targets/target-info.ts";
import { normaliseTriple, parseTriple } from "../targets/triple.ts";
import { inputError } from "./failures.ts";
import { verifyInput } from "./module-files.ts";
import { applyProcessor, architectureNamed, targetFor } from "./module-target.ts";

interface BackendRow {
  load(): Promise<{ default: Backend }>;
  /** The layout that the options ask for, given the triple's own. */
  dataLayout?(standard: string, options: LlcValues): string;
}

const nvptx: BackendRow = {
  load: () => import("../targets/nvptx/backend.ts"),
  dataLayout: (standard, options) =>
    options["nvptx-short-ptr"] && standard.startsWith("e-p6:")
      ? standard.replace("p6:32:32", "p3:32:32-p4:32:32-p5:32:32-$&-p7:32:32")
      : standard,
};

/** By architecture. */
const backends: Readonly<Record<string, BackendRow | undefined>> = {
  amdgcn: { load: () => import("../targets/amdgpu/backend.ts") },
  nvptx,
  nvptx64: nvptx,
};

function chooseTriple(context: ToolContext, written: string, { mtriple, march }: LlcValues): string {
  let triple = mtriple ? normaliseTriple(mtriple) : written;
  if (march) {
    if (parseTriple(architectureNamed(march)).architecture === "unknown")
      throw inputError(context, `error: invalid target '${march}'.`);
    triple = (triple || "unknown-unknown-unknown").replace(/^[^-]*/, march);
  } else if (triple && parseTriple(triple).architecture === "unknown") {
    throw inputError(context, `error: unable to get target for '${triple}', see --version and --triple.`);
  }
  if (backends[parseTriple(triple).architecture]) return triple;
  throw new UnsupportedError(
    `${triple ? `the target '${triple}'` : "the host as the target"} (there are ${Object.keys(backends).join(", ")})`,
  );
}

/** Options that are defaults for each function's attributes. */
const attributeOptions = ["frame-pointer", "denormal-fp-math", "denormal-fp-math-f32"] as const;

export function applyDefaults(
  module: { readonly functions: Iterable<IrFunction> },
  options: LlcValues,
): void {
  applyProcessor(module, options);
  for (const name of attributeOptions) {
    const mode = options[name];
    if (mode === undefined) continue;
    const value = name === "frame-pointer" ? mode : `${mode},${mode}`;
    for (const fn of module.functions)
      if (fn.attributes.getString(name) === undefined) fn.attributes = fn.attributes.withString(name, value);
  }
}

export interface Input {
  readonly module: Module;
  readonly target: TargetInfo;
  readonly backend: Backend;
  readonly machineFunctions?: Compilation["machineFunctions"];
}

/** The target's data layout replaces the module's own, as in LLVM. */
export async function readIr(
  context: ToolContext,

  source: Source,
  options: LlcValues,
): Promise<Input> {
  const rowOf = (triple: string): BackendRow => backends[parseTriple(triple).architecture]!;
  const module = parseModule(source, {
    target(written) {
      const triple = chooseTriple(context, written, options);
      const standard = defaultDataLayout(parseTriple(triple)) ?? "";
      return { triple, dataLayout: rowOf(triple).dataLayout?.(standard, options) ?? standard };
    },
  });
  verifyInput(context, module, { path: source.name, values: options });
  applyDefaults(module, options);
  const target = targetFor(module.triple, options);
  return { module, target, backend: (await rowOf(module.triple).load()).default };
}
