// The folding that needs no data layout, which LLVM does whenever it makes a constant.
import { unfoldedExpression, type ExpressionDetails, type ExpressionOpcode } from "./compound-constants.ts";
import {
  asConstantInt,
  splatValue,
  constantSplat,
  isNullValue,
  isUndefOrPoison,
  poison,
  undef,
  type Constant,
} from "./constants.ts";
import { constantBinary, foldNegation } from "./fold/arithmetic.ts";
import { constantCast } from "./fold/casts.ts";
import { foldFloatCompare, foldIntegerCompare } from "./fold/comparisons.ts";
import {
  foldExtractElement,
  foldExtractValue,
  foldInsertElement,
  foldInsertValue,
  foldSelect,
  foldShuffle,
} from "./fold/elements.ts";
import type { Instruction } from "./instruction.ts";
import { isBinaryOpcode, isCastOpcode } from "./opcodes.ts";
import { elementType, isScalable, scalarType, withScalarType, type Type } from "./types.ts";
import { isConstant, type Value } from "./value.ts";

function foldAddress(
  type: Type,
  [pointer, ...indices]: readonly Constant[],
  { inRange }: ExpressionDetails,
): Constant | undefined {
  if (isUndefOrPoison(pointer)) return pointer.kind === "poison" ? poison(type) : undef(type);
  if (indices.length === 0) return pointer;
  // A typed pointer changes its type even where it keeps its address.
  if (inRange || scalarType(type) !== scalarType(pointer.type)) return undefined;
  if (!indices.every((index) => isNullValue(index) || isUndefOrPoison(index))) return undefined;
  return type === pointer.type ? pointer : constantSplat(type, pointer);
}

/** In a vector of addresses every index is a vector, except those that choose a field. */
function canonicalAddress(
  type: Type,
  [pointer, ...indices]: readonly Constant[],
  details: ExpressionDetails,
): Constant {
  let outer: Type | undefined;
  const canonical = indices.map((index) => {
    const choosesField = outer?.kind === "struct";
    outer = outer ? elementType(outer, Number(asConstantInt(index)?.value ?? 0)) : details.sourceType;
    if (choosesField) return splatValue(index) ?? index;
    return index.type.kind === "vector" ? index : constantSplat(withScalarType(type, index.type), index);
  });
  return unfoldedExpression("getelementptr", type, [pointer, ...canonical], details);
}

function simplerForm(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails,
): Constant | undefined {
  const [first, second, third] = operands;
  if (isCastOpcode(opcode)) return constantCast(opcode, first, type);
  if (isBinaryOpcode(opcode)) return constantBinary(opcode, first, second, details.flags);
  switch (opcode) {
    case "getelementptr":
      return (
        foldAddress(type, operands, details) ??
        (type.kind === "vector" ? canonicalAddress(type, operands, details) : undefined)
      );
    case "extractelement":
      return foldExtractElement(first, second);
    case "insertelement":
      return foldInsertElement(first, second, third);
    case "shufflevector":
      return foldShuffle(type, first, second, details.mask ?? []);
    case "splat":
      return constantSplat(type, first);
    default:
      return undefined;
  }
}

/** A constant expression in its simplest form. */
export function foldExpression(
  opcode: ExpressionOpcode,
  type: Type,
  operands: readonly Constant[],
  details: ExpressionDetails = {},
): Constant {
  return simplerForm(opcode, type, operands, details) ?? unfoldedExpression(opcode, type, operands, details);
}

/** The constant that an instruction computes from its operands, or from others in their place. */
export function foldInstruction(
  instruction: Instruction,
  operands: readonly Value[] = instruction.operands,
): Constant | undefined {
  if (!operands.every(isConstant)) return undefined;
  const { kind, type, flags } = instruction;
  const [first, second, third] = operands;
  if (isCastOpcode(kind)) return constantCast(kind, first, type);
  if (isBinaryOpcode(kind)) return constantBinary(kind, first, second, flags);
  switch (instruction.kind) {
    case "fneg":
      return foldNegation(first);
    case "icmp":
      return foldIntegerCompare(instruction.predicate, first, second);
    case "fcmp":
      return foldFloatCompare(instruction.predicate, first, second);
    case "select":
      return foldSelect(first, second, third);
    case "extractvalue":
      return foldExtractValue(first, instruction.indices);
    case "insertvalue":
      return foldInsertValue(first, second, instruction.indices);
    case "extractelement":
    case "insertelement":
      return foldExpression(instruction.kind, type, operands);
    case "shufflevector":
      return foldExpression(instruction.kind, type, operands, { mask: instruction.mask });
    case "getelementptr": {
      const { sourceType } = instruction;
      return isScalable(sourceType)
        ? undefined
        : foldExpression(instruction.kind, type, operands, { sourceType, flags });
    }
    default:
      return undefined;
  }
}
