import type { Module } from "../module.ts";
import { upgradeIntrinsic } from "./upgrade-intrinsics.ts";

/** Rewrites what older versions of LLVM wrote into today's form. */
export function upgradeModule(module: Module): void {
  for (const declaration of module.functions) upgradeIntrinsic(declaration);
}
