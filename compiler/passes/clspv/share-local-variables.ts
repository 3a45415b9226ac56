// Workgroup memory is scarce, and lasts for only one run of one kernel.
import { reachableFrom } from "../../analysis/graph.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { GlobalVariable } from "../../ir/globals.ts";
import type { Module } from "../../ir/module.ts";
import { isInstruction, type Value } from "../../ir/value.ts";
import type { PassContext } from "../pass.ts";
import type { sharingOptions } from "./passes.ts";

const localAddressSpace = 3;

/** The kernels that use it, directly or through constants and the functions that they call. */
function kernelsUsing(variable: GlobalVariable): IrFunction[] {
  const dependents = reachableFrom<Value>(variable, ({ users }) =>
    users.map((user) => (isInstruction(user) ? user.function : user)),
  );
  return [...dependents].filter(
    (value): value is IrFunction => value.kind === "function" && value.callingConvention === "spir_kernel",
  );
}

export default function shareLocalVariables(
  module: Module,
  { options }: PassContext<typeof sharingOptions>,
): void {
  if (options["no-smsv"]) return;
  const shared: { variable: GlobalVariable; kernels: Set<IrFunction> }[] = [];
  for (const variable of module.variables) {
    if (variable.addressSpace !== localAddressSpace || !variable.hasUses) continue;
    const kernels = kernelsUsing(variable);
    const host = shared.find(
      (other) =>
        other.variable.valueType === variable.valueType &&
        !kernels.some((kernel) => other.kernels.has(kernel)),
    );
    if (!host) {
      shared.push({ variable, kernels: new Set(kernels) });
      continue;
    }
    for (const kernel of kernels) host.kernels.add(kernel);
    host.variable.align = Math.max(host.variable.align, variable.align);
    variable.replaceAllUsesWith(host.variable);
    variable.erase();
  }
}
