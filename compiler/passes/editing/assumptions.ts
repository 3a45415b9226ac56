import { poison } from "../../ir/constants.ts";
import { declareIntrinsic } from "../../ir/declarations.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { CallInstruction, type OperandBundle } from "../../ir/instructions/calls.ts";
import type { Value } from "../../ir/value.ts";

/** Adds a call of `llvm.assume` that belongs to no statement of the source. */
export function assumeBefore(
  point: Instruction,
  condition: Value,
  bundles: readonly OperandBundle[] = [],
): Instruction {
  const assume = declareIntrinsic(point.module, "llvm.assume");
  return new CallInstruction("call", assume.valueType, assume, [condition], { bundles }).insertBefore(point);
}

/** Turns what an `llvm.assume` says about a value into bundles that say nothing. */
export function forgetAssumptionsAbout(value: Value, assume: CallInstruction): void {
  const bundles = assume.bundles.map((bundle) =>
    bundle.inputs.includes(value)
      ? {
          tag: "ignore",
          inputs: bundle.inputs.map((input) => (input === value ? poison(value.type) : input)),
        }
      : bundle,
  );
  assumeBefore(assume, assume.operand(0), bundles).debugLocation = assume.debugLocation;
  assume.erase();
}
