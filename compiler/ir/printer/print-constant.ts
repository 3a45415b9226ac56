import type { ConstantAggregate, ConstantExpression } from "../compound-constants.ts";
import { splatValue, type CompoundConstant, type ConstantData } from "../constants.ts";
import { printFloat } from "../float-text.ts";
import { fastMathFlags, Flag, inboundsFlags, isCastOpcode } from "../opcodes.ts";
import { elementCount, isScalableVector, type Type } from "../types.ts";
import type { Value } from "../value.ts";
import { quoted } from "./names.ts";
import { flagNames } from "./print-attributes.ts";
import type { Printer } from "./printer.ts";

const flagWords = Object.entries({ fast: fastMathFlags, ...Flag, inbounds: inboundsFlags });

/** Each flag after a space. */
export function flagsText(flags: number): string {
  if (flags === 0) return "";
  if (flags === Flag.nsw) return " nsw";
  return flags === inboundsFlags ? " inbounds" : ` ${flagNames(flags, flagWords).join(" ")}`;
}

/** A shuffle's mask, with its type. */
export function maskText(mask: readonly number[], result: Type): string {
  const { context } = result;
  const type = `<${isScalableVector(result) ? "vscale x " : ""}${mask.length} x i32>`;
  const unknown = context.typedPointers ? "undef" : "poison";
  if (mask.every((lane) => lane === 0)) return `${type} zeroinitializer`;
  if (mask.every((lane) => lane < 0)) return `${type} ${unknown}`;
  return `${type} <${mask.map((lane) => `i32 ${lane < 0 ? unknown : lane}`).join(", ")}>`;
}

function hasShortSplat(element: Value | undefined): element is Value {
  return (element?.kind === "int" || element?.kind === "float") && !element.context.typedPointers;
}

function aggregateText(printer: Printer, constant: ConstantAggregate): string {
  const lane = splatValue(constant);
  if (hasShortSplat(lane)) return `splat (${printer.typed(lane)})`;
  const elements = printer.typedList(constant.operands);
  const { type } = constant;
  if (type.kind === "struct") return type.packed ? `<{ ${elements} }>` : `{ ${elements} }`;
  return type.kind === "array" ? `[${elements}]` : `<${elements}>`;
}

function scalableSplatText(printer: Printer, type: Type, element: Value): string {
  if (hasShortSplat(element)) return `splat (${printer.typed(element)})`;
  const vector = printer.type(type);
  const mask = maskText(
    Array.from({ length: elementCount(type) }, () => 0),
    type,
  );
  return `shufflevector (${vector} insertelement (${vector} poison, ${printer.typed(element)}, i64 0), ${vector} poison, ${mask})`;
}

function expressionText(printer: Printer, expression: ConstantExpression): string {
  const { opcode, operands, details, type } = expression;
  if (details.block) return `blockaddress(${printer.value(operands[0])}, ${printer.value(details.block)})`;
  if (opcode === "dso_local_equivalent" || opcode === "no_cfi")
    return `${opcode} ${printer.value(operands[0])}`;
  if (opcode === "splat") return scalableSplatText(printer, type, operands[0]);
  const range = details.inRange ? ` inrange(${details.inRange.join(", ")})` : "";
  const source = details.sourceType ? `${printer.type(details.sourceType)}, ` : "";
  const mask = details.mask ? `, ${maskText(details.mask, type)}` : "";
  const target = isCastOpcode(opcode) ? ` to ${printer.type(type)}` : "";
  return `${opcode}${flagsText(expression.flags)}${range} (${source}${printer.typedList(operands)}${mask}${target})`;
}

export function constantText(printer: Printer, constant: ConstantData | CompoundConstant): string {
  switch (constant.kind) {
    case "int":
      return constant.type.bits === 1 ? String(constant.value === 1n) : String(constant.signedValue);
    case "float":
      return printFloat(constant.bits, constant.type.name);
    case "bytes":
      return `c${quoted(constant.bytes)}`;
    case "aggregate":
      return aggregateText(printer, constant);
    case "expression":
      return expressionText(printer, constant);
    default:
      return constant.kind;
  }
}
