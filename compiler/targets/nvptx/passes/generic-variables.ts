import { copyProperties } from "../../../codegen/passes/global-properties.ts";
import { unfoldedExpression } from "../../../ir/compound-constants.ts";
import { GlobalVariable } from "../../../ir/globals.ts";
import type { Module } from "../../../ir/module.ts";
import { imageKindOf } from "../annotations.ts";
import { Space } from "../subtarget.ts";

/** PTX has no variables in the generic space. Each moves to the global one, and its users see it through a cast. */
export default function moveGenericVariables(module: Module): void {
  for (const old of [...module.variables].filter(
    (variable) =>
      variable.addressSpace === Space.generic && !variable.name.startsWith("llvm.") && !imageKindOf(variable),
  )) {
    const moved = new GlobalVariable("", old.valueType, old.initializer, Space.global);
    copyProperties(old, moved);
    moved.isConstant = old.isConstant;
    moved.externallyInitialized = old.externallyInitialized;
    module.add(moved, old).takeName(old);
    for (const mention of old.mentions?.splice(0) ?? []) mention.track(moved);
    old.replaceAllUsesWith(unfoldedExpression("addrspacecast", old.type, [moved]));
    old.erase();
  }
}
