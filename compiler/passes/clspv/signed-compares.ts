// A workaround for drivers that get signed comparisons wrong. As in clspv, it assumes that no difference overflows.
import { signBit } from "../../analysis/values/integers.ts";
import { Builder } from "../../ir/builder.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Module } from "../../ir/module.ts";
import { scalarBits } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { splat } from "../editing/splat.ts";
import type { PassContext } from "../pass.ts";
import { builtinOf } from "./builtins.ts";
import type { compareOptions } from "./passes.ts";

/** Whether `left` is greater, which it is when `left - right - 1` is not negative. */
function isGreater(build: Builder, left: Value, right: Value, orEqual = false): Value {
  const difference = build.binary("sub", left, right);
  const margin = orEqual ? difference : build.binary("sub", difference, 1);
  return build.compare("eq", build.binary("and", margin, signBit(scalarBits(left.type))), 0);
}

function signedOperation({ intrinsic, calledFunction }: CallInstruction): string | undefined {
  if (intrinsic) return /^llvm\.s(min|max)$/.exec(intrinsic)?.[1];
  const builtin = builtinOf(calledFunction);
  return builtin?.isSignedInteger ? builtin.name : undefined;
}

const argumentCounts = new Map<string | undefined, number>(Object.entries({ min: 2, max: 2, clamp: 3 }));

function expandCall(call: CallInstruction): Value | undefined {
  const operation = signedOperation(call);
  if (call.argumentCount !== argumentCounts.get(operation)) return undefined;
  const build = new Builder(call);
  const [value, bound, upper] = call.args.map((argument) => splat(build, argument, call.type, "bound"));
  if (operation === "min") return build.select(isGreater(build, value, bound), bound, value);
  const atLeast = build.select(isGreater(build, bound, value), bound, value);
  return operation === "max" ? atLeast : build.select(isGreater(build, value, upper), upper, atLeast);
}

export default function replaceSignedCompares(
  module: Module,
  { options }: PassContext<typeof compareOptions>,
): void {
  if (!options["hack-scf"]) return;
  for (const instruction of module.instructions) {
    if (
      instruction.kind === "icmp" &&
      instruction.predicate[0] === "s" &&
      scalarBits(instruction.left.type) > 0
    ) {
      const { predicate, left, right } = instruction;
      const [greater, lesser] = predicate[1] === "g" ? [left, right] : [right, left];
      instruction.replaceAndErase(isGreater(new Builder(instruction), greater, lesser, predicate[2] === "e"));
    } else if (instruction.kind === "call") {
      const expanded = expandCall(instruction);
      if (expanded) instruction.replaceAndErase(expanded);
    }
  }
}
