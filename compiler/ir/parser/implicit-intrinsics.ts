import { declareFunction, declareIntrinsic } from "../declarations.ts";
import { IrFunction } from "../function.ts";
import { CallInstruction } from "../instructions/calls.ts";
import { matchIntrinsic } from "../intrinsics-signature.ts";
import { lookupIntrinsic } from "../intrinsics.ts";
import { isDebugIntrinsic } from "../upgrade/debug-intrinsics.ts";
import { upgradeIntrinsic } from "../upgrade/upgrade-intrinsics.ts";
import { inReportingOrder } from "./global-scope.ts";
import type { Parser } from "./parser.ts";

/** An intrinsic may be called without a declaration, and even without the suffixes of its name. */
export function declareCalledIntrinsics(parser: Parser): void {
  const { module, globals } = parser;
  for (const [name, { placeholder, offset }] of inReportingOrder(globals.forward)) {
    if (typeof name === "number" || !name.startsWith("llvm.")) continue;
    const intrinsic = lookupIntrinsic(name);
    for (const use of placeholder.uses) {
      const call = use.user;
      if (!(call instanceof CallInstruction) || use.index !== call.operandCount - 1)
        parser.fail("intrinsic can only be used as callee", offset);
      const match = intrinsic && matchIntrinsic(intrinsic, call.functionType);
      if (isDebugIntrinsic(name)) use.set(declareFunction(module, name, call.functionType));
      else if (match && "overloads" in match)
        use.set(declareIntrinsic(module, intrinsic.name, match.overloads));
      else {
        const outdated = module.add(new IrFunction(name, call.functionType));
        use.set(outdated);
        if (!upgradeIntrinsic(outdated))
          parser.fail(intrinsic ? "invalid intrinsic signature" : `unknown intrinsic '${name}'`, offset);
      }
    }
    globals.forward.delete(name);
  }
}
