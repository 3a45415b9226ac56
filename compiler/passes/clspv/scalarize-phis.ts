import { Builder } from "../../ir/builder.ts";
import { nullValue } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Phi } from "../../ir/instructions/control.ts";
import { ExtractValue, InsertValue, UnaryOperator } from "../../ir/instructions/operations.ts";
import type { Module } from "../../ir/module.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { UnsupportedError, type PassContext } from "../pass.ts";
import type { scalarizeOptions } from "./passes.ts";

function phiOfField(phi: Phi, type: Type, index: number): Phi {
  const part = new Phi(type).insertBefore(phi);
  for (const { value, block } of phi.incoming) {
    if (value === block.terminator)
      throw new UnsupportedError("a phi of a struct that an invoke returns", phi);
    const isRepeated = part.incomingBlocks.includes(block);
    part.addIncoming(
      isRepeated
        ? part.valueFrom(block)
        : new Builder(block.terminator).emit(new ExtractValue(value, [index])),
      block,
    );
  }
  return part;
}

/** Returns the struct, which is put together again before `point`. */
function split(phi: Phi, point: Instruction): Value {
  if (phi.type.kind !== "struct") return phi;
  const fields = phi.type.fields.map((type, index) => split(phiOfField(phi, type, index), point));
  const whole = fields.reduce<Value>(
    (partial, field, index) => new InsertValue(partial, field, [index]).insertBefore(point),
    nullValue(phi.type),
  );
  phi.replaceAndErase(whole);
  return whole;
}

export default function scalarizePhis(
  module: Module,
  { options }: PassContext<typeof scalarizeOptions>,
): void {
  if (!options["hack-phis"]) return;
  for (const block of module.definitions.flatMap((fn) => [...fn.blocks])) {
    if (!block.firstInsertionPoint) continue;
    for (const phi of block.phis) {
      // A marker ahead of the block's end, where a loop's own extractions go.
      const marker = block.insert(new UnaryOperator("freeze", phi), block.firstInsertionPoint, true);
      split(phi, marker);
      marker.erase();
    }
  }
}
