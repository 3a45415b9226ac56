import { initialValues } from "../../support/options.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import type { PassContext } from "../passes/pass.ts";
import { optPasses } from "../passes/table.ts";
import type { CodegenPass, Compilation } from "./backend.ts";

/** One of `opt`'s passes, with its default parameters, as a step of a target's pipeline. */
export async function irPass(name: string, optional = false): Promise<CodegenPass> {
  const pass = optPasses.find((candidate) => candidate.name === name);
  if (!pass) throw new Error(`opt has no pass '${name}'`);
  const loaded: { default(unit: Module | IrFunction, context: PassContext): unknown } = await pass.load();
  const defaults = initialValues(pass.options ?? {});
  const parameters = initialValues(pass.parameters ?? {});
  const optionsOf = new WeakMap<Compilation, PassContext>();
  const run = (unit: Module | IrFunction, compilation: Compilation): unknown => {
    let context = optionsOf.get(compilation);
    if (!context) {
      context = { ...compilation, options: { ...defaults, ...compilation.options }, parameters };
      optionsOf.set(compilation, context);
    }
    return loaded.default(unit, context);
  };
  return { name, level: pass.level, optional, run };
}
