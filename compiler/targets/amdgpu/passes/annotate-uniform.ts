// Marks the loads of a kernel that can use the scalar cache, which does not see the kernel's own stores.
import { reversePostOrder } from "../../../analysis/control-flow.ts";
import { mayWriteMemory } from "../../../analysis/effects.ts";
import { underlyingObject } from "../../../analysis/pointers.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { metadataNode } from "../../../ir/metadata.ts";
import { addressSpaceOf } from "../../../ir/types.ts";
import { isEntryPoint } from "../function-kinds.ts";
import { AddressSpace } from "../subtarget.ts";
import { divergenceIn } from "./divergence.ts";

function mayWriteGlobalMemory(instruction: Instruction): boolean {
  if (instruction.kind !== "store") return mayWriteMemory(instruction);
  const space = addressSpaceOf(underlyingObject(instruction.pointer).type);
  return space !== AddressSpace.local && space !== AddressSpace.private;
}

export function annotateUniformLoads(fn: IrFunction): void {
  if (!isEntryPoint(fn.callingConvention)) return;
  const afterWrites = new Set<BasicBlock>(
    [...fn.blocks]
      .filter((block) => [...block.instructions].some(mayWriteGlobalMemory))
      .flatMap((block) => block.successors),
  );
  for (const block of afterWrites) for (const next of block.successors) afterWrites.add(next);
  let isDivergent: ReturnType<typeof divergenceIn> | undefined;
  for (const block of reversePostOrder(fn).filter((candidate) => !afterWrites.has(candidate))) {
    for (const instruction of block.instructions) {
      const isGlobalLoad =
        instruction.kind === "load" && addressSpaceOf(instruction.pointer.type) === AddressSpace.global;
      if (isGlobalLoad && !(isDivergent ??= divergenceIn(fn))(instruction.pointer))
        instruction.setMetadata("amdgpu.noclobber", metadataNode(fn.context, []));
      if (mayWriteGlobalMemory(instruction)) break;
    }
  }
}
