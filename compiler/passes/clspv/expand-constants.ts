import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import { removeDeadConstantUsers, type ConstantExpression } from "../../ir/compound-constants.ts";
import type { Constant } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { GetElementPtr } from "../../ir/instructions/memory.ts";
import { BinaryOperator, Cast } from "../../ir/instructions/operations.ts";
import { isBinaryOpcode, isCastOpcode } from "../../ir/opcodes.ts";
import { isInstruction, type Value } from "../../ir/value.ts";

/** How to make the instruction that does what the expression does, if there is one. */
function instructionFor({
  opcode,
  operands,
  details,
  flags,
  type,
}: ConstantExpression): (() => Instruction) | undefined {
  const [first, ...rest] = operands;
  const { sourceType } = details;
  if (sourceType) return () => new GetElementPtr(sourceType, first, rest, flags);
  if (isCastOpcode(opcode)) return () => new Cast(opcode, first, type);
  return isBinaryOpcode(opcode) ? () => new BinaryOperator(opcode, first, rest[0], flags) : undefined;
}

/**
 * Gives each instruction that uses a constant a value of its own in its place, which `compute` adds before it.
 * Constant expressions in between become instructions first.
 */
export function replaceInInstructions(constant: Constant, compute: (build: Builder) => Value): void {
  for (const user of new Set(constant.users)) {
    const make = user.kind === "expression" ? instructionFor(user) : undefined;
    if (make && user.kind === "expression") replaceInInstructions(user, (build) => build.insert(make()));
  }
  removeDeadConstantUsers(constant);
  for (const user of new Set(constant.users.filter(isInstruction))) {
    if (user.kind === "phi") {
      const sources = new Set<BasicBlock>(
        user.incoming.filter(({ value }) => value === constant).map(({ block }) => block),
      );
      for (const block of sources)
        user.setValueFrom(block, compute(new Builder(block.firstInsertionPoint ?? block.terminator)));
    } else if (user.kind !== "landingpad") user.replaceUsesOf(constant, compute(new Builder(user)));
  }
}
