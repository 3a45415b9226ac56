// The last changes to the IR before selection, which sees one block at a time.
import { constantOffsetOf } from "../../../analysis/pointers.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { queryAt } from "../../../analysis/values/query.ts";
import { nameUnnamedGlobals } from "../../../codegen/globals.ts";
import { bypassDivision, divideNarrowly, isDivision } from "../../../codegen/passes/wide-division.ts";
import { Builder } from "../../../ir/builder.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Load, Store } from "../../../ir/instructions/memory.ts";
import type { BinaryOperator } from "../../../ir/instructions/operations.ts";
import type { Module } from "../../../ir/module.ts";
import { scalarBits } from "../../../ir/types.ts";
import { eraseUnreachableBlocks, mergeIntoPredecessor } from "../../../passes/editing/blocks.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { foldDecidedTerminator } from "../../../passes/simplify-cfg/decided-terminators.ts";

/** PTX's names have only letters, digits, `_` and `$`. One that the linker sees cannot be changed. */
export function makeNamesValid(module: Module): void {
  nameUnnamedGlobals(module);
  for (const global of module.globals.filter(({ name }) => !name.startsWith("llvm."))) {
    if (global.hasLocalLinkage)
      global.setName(global.name.replace(/[^\w$]/g, "_$$_").replace(/^(?=\d)/, "_$$_"));
    else if (/[^\w$%]/.test(global.name) && (global.hasUses || !global.isDeclaration))
      throw new UnsupportedError(`the name '${global.name}', which PTX cannot spell`, global);
  }
}

/** 64-bit division is a long routine, and most operands fit in 32 bits. */
function speedUpDivision(division: BinaryOperator): void {
  const { type, context, right, operands } = division;
  if (type !== context.i64 || right.kind === "int") return;
  const known = operands.map((operand) => knownBitsOf(operand, queryAt(division)));
  if (known.some(({ one }) => one >> 32n !== 0n)) return;
  if (known.some(({ leadingZeros }) => leadingZeros < 32)) return bypassDivision(division, context.i32);
  division.replaceAndErase(divideNarrowly(new Builder(division), division, context.i32));
}

/** Repeats a constant offset next to the access, whose address can hold it. */
function sinkOffset(access: Load | Store): void {
  const { pointer } = access;
  if (
    pointer.kind !== "getelementptr" ||
    pointer.block === access.block ||
    constantOffsetOf(pointer, access.module.dataLayout) === undefined
  )
    return;
  access.setOperand(access.kind === "load" ? 0 : 1, pointer.clone().insertBefore(access));
  if (!pointer.hasUses) pointer.erase();
}

export function prepareForSelection(fn: IrFunction): void {
  for (const block of fn.blocks) foldDecidedTerminator(block);
  eraseUnreachableBlocks(fn);
  for (const block of Array.from(fn.blocks)) mergeIntoPredecessor(block);
  for (const instruction of fn.instructions) {
    if (isDivision(instruction) && scalarBits(instruction.type) === 64 && !fn.attributes.has("optsize"))
      speedUpDivision(instruction);
    else if (instruction.kind === "load" || instruction.kind === "store") sinkOffset(instruction);
  }
}

/** A stack object of a fixed size is part of the frame wherever its alloca is. */
export function hoistAllocas(fn: IrFunction): void {
  for (const instruction of fn.instructions) {
    if (instruction.kind === "alloca" && instruction.count.kind === "int" && !instruction.parent.isEntry)
      instruction.insertBefore(fn.entry.terminator);
  }
}
