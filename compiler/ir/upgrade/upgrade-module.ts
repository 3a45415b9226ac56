import { constantInt } from "../constants.ts";
import type { Instruction } from "../instruction.ts";
import { metadataNode } from "../metadata.ts";
import type { Module } from "../module.ts";
import { convertDebugIntrinsics } from "./debug-intrinsics.ts";
import { copyBranchProtectionToFunctions, upgradeModuleFlags } from "./module-flags.ts";
import { upgradeNvvmAnnotations } from "./nvvm-annotations.ts";
import { upgradeIntrinsic } from "./upgrade-intrinsics.ts";

/** A `!tbaa` tag was once just the scalar type, perhaps with a flag for constant memory. */
export function upgradeAccessTag(access: Instruction): void {
  const { context } = access;
  const tag = access.getMetadata("tbaa");
  if (!tag || tag.operands.length === 0 || (tag.nodeAt(0) && tag.operands.length >= 3)) return;
  const flag = tag.operands.length === 3 ? tag.operands.slice(2) : [];
  const scalar = flag.length > 0 ? metadataNode(context, tag.operands.slice(0, 2)) : tag;
  access.setMetadata("tbaa", metadataNode(context, [scalar, scalar, constantInt(context.i64, 0), ...flag]));
}

/** Rewrites what older versions of LLVM wrote into today's form. */
export function upgradeModule(module: Module): void {
  if (!module.context.typedPointers) convertDebugIntrinsics(module);
  // A snapshot, because upgrading adds and erases declarations.
  for (const global of module.globals)
    if (global.kind === "function" && global.owner) upgradeIntrinsic(global);
  if (module.context.typedPointers) return;
  upgradeModuleFlags(module);
  upgradeNvvmAnnotations(module);
  copyBranchProtectionToFunctions(module);
  for (const variable of module.variables) {
    if (variable.section.startsWith("__DATA, __objc_catlist"))
      variable.section = variable.section.replace(/\s*,\s*/g, ",");
  }
}
