// Code grows with the size of a value, and that of a product with its square. A short input must not ask for too much.
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { scalarType, type Type } from "../../ir/types.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import type { CodegenPass } from "../backend.ts";

const maxScalars = 65_536;
const maxIntegerBits = 4096;

const counts = new WeakMap<Type, number>();

/** A wide integer counts as its 64-bit words. An empty aggregate counts as one, since walking it takes time too. */
function scalarCount(type: Type): number {
  let count = counts.get(type);
  if (count !== undefined) return count;
  if (type.kind === "struct") count = type.fields.reduce((sum, field) => sum + scalarCount(field), 0);
  else if (type.kind === "array" || type.kind === "vector") count = type.length * scalarCount(type.element);
  else if (type.kind === "integer") count = Math.ceil(type.bits / 64);
  counts.set(type, (count ||= 1));
  return count;
}

const squaresWidth = /^(mul|[su]div|[su]rem|llvm\.[su]mul\..*)$/;

function check(type: Type, cause: IrFunction | Instruction): void {
  if (scalarCount(type) > maxScalars)
    throw new UnsupportedError(`a value of more than ${maxScalars} scalars`, cause);
}

/** Each asks for calls that no pass here adds. */
const instrumentation = ["instrument-function-entry-inlined", "instrument-function-exit-inlined"];

function refuseWhatCannotCompile(fn: IrFunction): void {
  for (const name of instrumentation)
    if (fn.attributes.getString(name)) throw new UnsupportedError(`the attribute "${name}"`, fn);
  for (const { type } of fn.args) check(type, fn);
  for (const instruction of fn.instructions) {
    check(instruction.type, instruction);
    for (const { value } of instruction.operandUses) check(value.type, instruction);
    const isCall = instruction.kind === "call";
    for (let index = 0; isCall && index < instruction.argumentCount; index++) {
      const copied = instruction.attributesOfArgument(index).get("byval");
      if (typeof copied === "object") check(copied, instruction);
    }
    const first = instruction.operandCount > 0 ? scalarType(instruction.operand(0).type) : undefined;
    const isTooWide = first?.kind === "integer" && first.bits > maxIntegerBits;
    if (isTooWide && squaresWidth.test(isCall ? (instruction.intrinsic ?? "") : instruction.kind))
      throw new UnsupportedError(`a product or quotient of more than ${maxIntegerBits} bits`, instruction);
  }
}

export const checkLimits: CodegenPass = {
  name: "check-limits",
  level: "function",
  run: refuseWhatCannotCompile,
};
