// The last changes to the IR before selection, which sees one block at a time.
import { constantOffsetOf } from "../../../analysis/pointers.ts";
import { knownBitsOf } from "../../../analysis/values/bits-of.ts";
import { isPowerOfTwo, magnitude } from "../../../analysis/values/integers.ts";
import { queryAt } from "../../../analysis/values/query.ts";
import type { Compilation } from "../../../codegen/backend.ts";
import { expandUpdate, widenExchange } from "../../../codegen/passes/atomics.ts";
import { expandTransfer, isTransfer } from "../../../codegen/passes/memory-intrinsics.ts";
import { bypassDivision, expandDivision, isDivision } from "../../../codegen/passes/wide-division.ts";
import { Builder } from "../../../ir/builder.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Load, Store } from "../../../ir/instructions/memory.ts";
import type { BinaryOperator } from "../../../ir/instructions/operations.ts";
import type { Module } from "../../../ir/module.ts";
import { scalarBits } from "../../../ir/types.ts";
import { eraseUnreachableBlocks, mergeIntoPredecessor } from "../../../passes/editing/blocks.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { foldDecidedTerminator } from "../../../passes/simplify-cfg/decided-terminators.ts";
import { requireAtomicAccess, updateMnemonic } from "../select/atomics.ts";
import { subtargetOf } from "../subtarget.ts";

/** PTX's names have only letters, digits, `_` and `$`. One that the linker sees cannot be changed. */
export function makeNamesValid(module: Module): void {
  let unnamed = 0;
  for (const global of module.globals.filter(({ name }) => !name.startsWith("llvm."))) {
    if (global.name === "") global.setName(`__unnamed_${++unnamed}`);
    else if (global.hasLocalLinkage)
      global.setName(global.name.replace(/[^\w$]/g, "_$$_").replace(/^(?=\d)/, "_$$_"));
    else if (/[^\w$%]/.test(global.name) && (global.hasUses || !global.isDeclaration))
      throw new UnsupportedError(`the name '${global.name}', which PTX cannot spell`, global);
  }
}

/** Blocks of this size or more are moved by a loop. */
const loopedSize = 128;

/** Replaces what would be a library call elsewhere, and the atomics that PTX lacks. */
export function expandInstructions(fn: IrFunction, compilation: Compilation): void {
  for (const instruction of fn.instructions) {
    if (isTransfer(instruction)) {
      const size = instruction.operand(2);
      if (size.kind !== "int" || size.value >= loopedSize) expandTransfer(instruction);
    } else if (isDivision(instruction)) {
      const { kind, type, right } = instruction;
      const isShift =
        right.kind === "int" &&
        isPowerOfTwo(kind.startsWith("s") ? magnitude(right.signedValue) : right.value);
      if (type.kind === "integer" && type.bits > 64 && !isShift) expandDivision(instruction);
    } else if (instruction.kind === "atomicrmw") {
      requireAtomicAccess(instruction);
      if (!updateMnemonic(instruction, subtargetOf(compilation))) expandUpdate(instruction);
    } else if (instruction.kind === "cmpxchg") {
      requireAtomicAccess(instruction);
      if (fn.parent.dataLayout.sizeInBits(instruction.value.type) < 32) widenExchange(instruction);
    } else if ((instruction.kind === "load" || instruction.kind === "store") && instruction.ordering)
      requireAtomicAccess(instruction);
  }
}

/** 64-bit division is a long routine, and most operands fit in 32 bits. */
function speedUpDivision(division: BinaryOperator): void {
  const { kind, type, context, right, operands } = division;
  if (type !== context.i64 || right.kind === "int") return;
  const known = operands.map((operand) => knownBitsOf(operand, queryAt(division)));
  if (known.some(({ one }) => one >> 32n !== 0n)) return;
  if (known.some(({ leadingZeros }) => leadingZeros < 32)) return bypassDivision(division, context.i32);
  const builder = new Builder(division);
  const [divisor, dividend] = operands.toReversed().map((operand) => builder.resize(operand, context.i32));
  division.replaceAndErase(
    builder.resize(builder.binary(kind.endsWith("div") ? "udiv" : "urem", dividend, divisor), type),
  );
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
