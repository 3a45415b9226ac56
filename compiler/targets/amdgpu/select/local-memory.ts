// Gives each variable in local memory (LDS) its address.
import { mentionersOf } from "../../../codegen/globals.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { isUndefOrPoison } from "../../../ir/constants.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import type { GlobalValue, GlobalVariable } from "../../../ir/globals.ts";
import type { Module } from "../../../ir/module.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isKernel } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { AddressSpace } from "../subtarget.ts";

class Layout {
  size: number;
  readonly addresses: Map<GlobalValue, number>;

  constructor(start?: Layout) {
    this.size = start?.size ?? 0;
    this.addresses = new Map(start?.addresses);
  }

  add(variable: GlobalVariable): void {
    const { valueType, initializer, parent } = variable;
    if (initializer && !isUndefOrPoison(initializer))
      throw new UnsupportedError("an initializer for local memory", variable);
    const address = alignTo(this.size, variable.align || parent.dataLayout.preferredAlignment(valueType));
    this.addresses.set(variable, address);
    this.size = address + parent.dataLayout.allocSize(valueType);
  }
}

/** Its size is given at the launch, and it starts where the others end. */
const isDynamic = ({ valueType, parent }: GlobalVariable): boolean =>
  parent.dataLayout.allocSize(valueType) === 0;

const sharedLayouts = new WeakMap<Module, Layout>();

/** The variables that called functions use come first, at the same addresses in every kernel. */
function sharedLayout(module: Module): Layout {
  let layout = sharedLayouts.get(module);
  if (!layout) {
    sharedLayouts.set(module, (layout = new Layout()));
    for (const variable of module.variables) {
      if (
        variable.addressSpace !== AddressSpace.local ||
        [...mentionersOf(variable)].every(
          (user) => user.kind !== "function" || isKernel(user.callingConvention),
        )
      )
        continue;
      if (isDynamic(variable)) throw new UnsupportedError("dynamic local memory outside a kernel", variable);
      layout.add(variable);
    }
  }
  return layout;
}

export function layOutLocalMemory(fn: MachineFunction): ReadonlyMap<GlobalValue, number> {
  const shared = sharedLayout(fn.ir.parent);
  if (!isKernel(fn.ir.callingConvention)) return shared.addresses;
  const used = new Set(
    fn.instructions.flatMap(({ operands }) =>
      operands.flatMap((operand) => (operand.kind === "global" ? operand.global : [])),
    ),
  );
  const variables = [...used].filter(
    (global): global is GlobalVariable =>
      global.kind === "variable" && global.addressSpace === AddressSpace.local,
  );
  const layout = new Layout(shared);
  for (const variable of variables)
    if (!shared.addresses.has(variable) && !isDynamic(variable)) layout.add(variable);
  // All the dynamic ones are the same memory.
  for (const variable of variables.filter(isDynamic).sort((a, b) => b.align - a.align)) layout.add(variable);
  const { values, subtarget } = infoOf(fn);
  values.ldsSize = Math.max(values.ldsSize, layout.size);
  if (layout.size > subtarget.localMemorySize)
    throw new UnsupportedError(
      `${layout.size} bytes of local memory, where there are ${subtarget.localMemorySize}`,
    );
  return layout.addresses;
}
