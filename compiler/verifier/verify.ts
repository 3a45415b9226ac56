import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { checkFunction } from "./functions.ts";
import { checkAlias, checkComdats, checkIfunc, checkVariable } from "./globals.ts";
import { checkDeoptimizeDeclarations, checkRecoveredFrames } from "./intrinsics/runtime.ts";
import { checkModuleMetadata } from "./metadata/module-metadata.ts";
import { Verifier } from "./verifier.ts";

export type Verdict = Readonly<Pick<Verifier, "report" | "isBroken" | "hasBrokenDebugInfo">>;

export function verifyFunction(owner: IrFunction): Verdict {
  const verifier = new Verifier(owner.parent);
  checkFunction(verifier, owner);
  return verifier;
}

export function verifyModule(module: Module): Verdict {
  const verifier = new Verifier(module);
  for (const owner of module.functions) checkFunction(verifier, owner);
  verifier.run(checkRecoveredFrames, verifier);
  for (const variable of module.variables) verifier.run(checkVariable, verifier, variable);
  for (const alias of module.aliases) verifier.run(checkAlias, verifier, alias);
  for (const ifunc of module.ifuncs) verifier.run(checkIfunc, verifier, ifunc);
  checkComdats(verifier);
  checkModuleMetadata(verifier);
  verifier.run(checkDeoptimizeDeclarations, module);
  return verifier;
}
