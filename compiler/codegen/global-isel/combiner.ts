// Simplifies generic instructions, before and after legalisation. It never makes an illegal one from a legal one.
import { isPowerOfTwo, lowMask } from "../../analysis/values/integers.ts";
import { bitLength } from "../../ir/float.ts";
import { eraseDeadCode } from "../machine-passes/dead-code.ts";
import type { MachineFunction } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { s32 } from "../mir/low-level-type.ts";
import type { OperandLike } from "../mir/operands.ts";
import { typeOf, type Register, type VirtualRegister } from "../mir/registers.ts";
import { constantOf, foldConstants } from "./constant-folding.ts";
import { GenericBuilder } from "./generic-builder.ts";
import { operandAsResult } from "./identities.ts";

/** It returns the register that can stand for the instruction's result. */
type Rule = (builder: GenericBuilder, instruction: MachineInstruction) => VirtualRegister | undefined;

const isPlain = (register: Register): register is VirtualRegister =>
  register.kind === "virtual" && !register.registerClass;

const propagateCopy: Rule = (_, copy) => {
  const source = copy.register(1);
  return isPlain(source) && source.type === copy.virtual(0).type ? source : undefined;
};

function byPowerOfTwo(
  rewrite: (builder: GenericBuilder, value: VirtualRegister, exponent: number) => VirtualRegister,
): Rule {
  return (builder, instruction) => {
    const constant = constantOf(instruction.register(2)) ?? 0n;
    return constant > 1n && isPowerOfTwo(constant)
      ? rewrite(builder, instruction.virtual(1), bitLength(constant) - 1)
      : undefined;
  };
}

const shift = (opcode: string): Rule =>
  byPowerOfTwo((builder, value, exponent) =>
    builder.op(opcode, typeOf(value), [value, builder.constant(s32, exponent)]),
  );

/** `select(c, 1, 0) != 0` is `c`. */
const testOfBoolean: Rule = (_, compare) => {
  const choice = compare.virtual(2).definition;
  if (
    compare.operand(1, "intpred").name !== "ne" ||
    constantOf(compare.register(3)) !== 0n ||
    choice?.opcode !== "G_SELECT"
  )
    return undefined;
  return constantOf(choice.register(2)) && constantOf(choice.register(3)) === 0n
    ? choice.virtual(1)
    : undefined;
};

const rules = new Map<string, Rule>([
  ["COPY", propagateCopy],
  ["G_MUL", shift("G_SHL")],
  ["G_UDIV", shift("G_LSHR")],
  [
    "G_UREM",
    byPowerOfTwo((builder, value, exponent) =>
      builder.op("G_AND", typeOf(value), [value, builder.constant(typeOf(value), lowMask(exponent))]),
    ),
  ],
  ["G_ICMP", testOfBoolean],
]);

function simplify(builder: GenericBuilder, instruction: MachineInstruction): VirtualRegister | undefined {
  const { opcode, operands } = instruction;
  const uses = operands
    .slice(1)
    .map((operand): OperandLike => (operand.kind === "register" ? operand.register : operand));
  const type = typeOf(instruction.register(0));
  const folded = foldConstants(builder, opcode, type, uses);
  return folded ?? operandAsResult(opcode, uses) ?? rules.get(opcode)?.(builder, instruction);
}

export function combine(fn: MachineFunction): void {
  const builder = new GenericBuilder(fn.entry);
  const replacements = new Map<Register, VirtualRegister>();
  const replaceUses = (instruction: MachineInstruction): void => {
    for (const operand of instruction.registerOperands)
      if (!operand.isDef) operand.register = replacements.get(operand.register) ?? operand.register;
  };
  for (const instruction of fn.reachableInstructions) {
    replaceUses(instruction);
    if (instruction.defCount !== 1 || !isPlain(instruction.register(0))) continue;
    const simpler = simplify(builder.before(instruction), instruction);
    if (simpler) replacements.set(instruction.register(0), simpler);
  }
  for (const instruction of fn.instructions) if (instruction.isPhi) replaceUses(instruction);
  eraseDeadCode(fn);
  fn.renumberRegisters();
}
