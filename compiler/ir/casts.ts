import type { CastOpcode } from "./opcodes.ts";
import {
  haveSameShape,
  isAggregate,
  isFirstClass,
  isScalableVector,
  primitiveBits,
  scalarBits,
  scalarType,
  type Type,
} from "./types.ts";

function isValidBitcast(from: Type, to: Type): boolean {
  const [source, target] = [scalarType(from), scalarType(to)];
  if (isScalableVector(from) !== isScalableVector(to)) return false;
  if (source.kind !== "pointer" && target.kind !== "pointer")
    return primitiveBits(from) === primitiveBits(to);
  if (source.kind !== "pointer" || target.kind !== "pointer") return false;
  const lanes = (type: Type): number => (type.kind === "vector" ? type.length : 1);
  return source.addressSpace === target.addressSpace && lanes(from) === lanes(to);
}

export function isValidCast(opcode: CastOpcode, from: Type, to: Type): boolean {
  if (!isFirstClass(from) || !isFirstClass(to) || isAggregate(from) || isAggregate(to)) return false;
  if (opcode === "bitcast") return isValidBitcast(from, to);
  if (!haveSameShape(from, to)) return false;
  const [source, target] = [scalarType(from), scalarType(to)];
  const between = (sourceKind: Type["kind"], targetKind = sourceKind): boolean =>
    source.kind === sourceKind && target.kind === targetKind;
  const growth = scalarBits(to) - scalarBits(from);
  switch (opcode) {
    case "trunc":
      return between("integer") && growth < 0;
    case "zext":
    case "sext":
      return between("integer") && growth > 0;
    case "fptrunc":
      return between("float") && growth < 0;
    case "fpext":
      return between("float") && growth > 0;
    case "uitofp":
    case "sitofp":
      return between("integer", "float");
    case "fptoui":
    case "fptosi":
      return between("float", "integer");
    case "ptrtoint":
    case "ptrtoaddr":
      return between("pointer", "integer");
    case "inttoptr":
      return between("integer", "pointer");
    case "addrspacecast":
      return (
        source.kind === "pointer" && target.kind === "pointer" && source.addressSpace !== target.addressSpace
      );
  }
}
