// Where values that differ between lanes come from.
import { predecessorsOf, successorsOf } from "../../../analysis/control-flow.ts";
import { divergentNodes } from "../../../analysis/uniformity.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { Argument, IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { isInstruction, type Value } from "../../../ir/value.ts";
import { isKernel } from "../function-kinds.ts";
import { AddressSpace } from "../subtarget.ts";

const alwaysUniform =
  /^llvm\.amdgcn\.(readfirstlane|readlane|ballot|icmp|fcmp|if\.break|wave\.reduce\..*|s\.getpc|s\.getreg|s\.mem(real)?time)$/;
const followingOperands =
  /^llvm\.(?!amdgcn)|^llvm\.amdgcn\.(workgroup\.id\..|.*\.ptr|dispatch\.id|wavefrontsize|groupstaticsize|is\..*|s\.buffer\.load|rcp|rsq|sqrt|[su]bfe|mul\..24)$/;

/** An intrinsic that is not known to follow its operands is taken to be divergent. */
export function isIntrinsicDivergent(name: string): boolean | undefined {
  return alwaysUniform.test(name) ? false : followingOperands.test(name) ? undefined : true;
}

/** Each lane has its own stack, and a flat address may point into it. */
export function isPerLaneMemory(addressSpace: number): boolean {
  return addressSpace === AddressSpace.private || addressSpace === AddressSpace.flat;
}

function isDivergentArgument({ parent, attributes }: Argument): boolean {
  return !isKernel(parent.callingConvention) && !attributes.has("inreg");
}

function isDivergent(instruction: Instruction): boolean | undefined {
  const { kind } = instruction;
  const own =
    instruction.kind === "call"
      ? instruction.intrinsic
        ? isIntrinsicDivergent(instruction.intrinsic)
        : true
      : undefined;
  if (own !== undefined) return own;
  if (
    kind === "atomicrmw" ||
    kind === "cmpxchg" ||
    (instruction.kind === "load" && isPerLaneMemory(addressSpaceOf(instruction.pointer.type)))
  )
    return true;
  return (
    instruction.operandUses.some(({ value }) => value.kind === "argument" && isDivergentArgument(value)) ||
    undefined
  );
}

/** Tells whether a value, or a branch's choice, may differ between lanes. */
export function divergenceIn(fn: IrFunction): (value: Value) => boolean {
  const divergent = divergentNodes<BasicBlock, Instruction>({
    entry: fn.entry,
    successors: successorsOf,
    predecessors: predecessorsOf,
    nodesOf: (block) => block.instructions,
    blockOf: (instruction) => instruction.parent,
    usersOf: (instruction) => instruction.users.filter(isInstruction),
    isPhi: ({ kind }) => kind === "phi",
    isBranch: ({ isTerminator }) => isTerminator,
    isDivergent,
  });
  return (value) =>
    isInstruction(value) ? divergent.has(value) : value.kind === "argument" && isDivergentArgument(value);
}
