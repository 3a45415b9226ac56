// Turns `llvm.vector.reduce.*` into one operation for each lane.
import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { ExtractElement } from "../../ir/instructions/operations.ts";
import type { BinaryOpcode } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { joinerOf } from "../intrinsic-kinds.ts";

function expandReduction(call: CallInstruction, joiner: string): void {
  const vector = call.args.at(-1)!;
  if (vector.type.kind !== "vector" || vector.type.scalable) return;
  const builder = new Builder(call);
  const lanes = Array.from({ length: vector.type.length }, (_, lane) =>
    builder.emit(new ExtractElement(vector, constantInt(call.context.i32, lane))),
  );
  const join = (left: Value, right: Value): Value =>
    /min|max/.test(joiner)
      ? builder.intrinsic(`llvm.${joiner}`, [call.type], [left, right])
      : builder.binary(joiner as BinaryOpcode, left, right, undefined, call.flags);
  const start = call.args.slice(0, -1);
  call.replaceAndErase([...start, ...lanes].reduce(join));
}

export function expandReductions(fn: IrFunction): void {
  for (const call of fn.instructions) {
    const joiner = call.kind === "call" && joinerOf(call);
    if (joiner) expandReduction(call, joiner);
  }
}
