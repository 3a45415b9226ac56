import { adoptIntrinsic, declareIntrinsic } from "../declarations.ts";
import type { IrFunction } from "../function.ts";
import { mangleIntrinsic, matchIntrinsic } from "../intrinsics-signature.ts";
import { lookupIntrinsic } from "../intrinsics.ts";

export function isOutdatedIntrinsic(_declaration: IrFunction): boolean {
  return false;
}

/** Gives an intrinsic's declaration today's name and attributes. */
export function upgradeIntrinsic(declaration: IrFunction): void {
  const intrinsic = lookupIntrinsic(declaration.name);
  if (!intrinsic) return;
  declaration.intrinsic = intrinsic.name;
  const match = matchIntrinsic(intrinsic, declaration.valueType);
  if (!("overloads" in match) || declaration.context.typedPointers) return;
  if (mangleIntrinsic(intrinsic, match.overloads) === declaration.name || !declaration.isDeclaration)
    return adoptIntrinsic(declaration, intrinsic);
  declaration.replaceAllUsesWith(declareIntrinsic(declaration.parent, intrinsic.name, match.overloads));
  declaration.erase();
}
