// Libraries for NVVM ask about their target with `__nvvm_reflect("NAME")`. What an answer rules out may not even
// compile, so it is removed at every optimisation level.
import { foldWithOperands } from "../../../analysis/folding/fold.ts";
import { stripPointerCasts } from "../../../analysis/pointers.ts";
import { FatalError } from "../../../codegen/backend.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Module } from "../../../ir/module.ts";
import { isInstruction, type Value } from "../../../ir/value.ts";
import { UnsupportedError, type PassContext } from "../../../passes/pass.ts";
import { foldDecidedTerminator } from "../../../passes/simplify-cfg/decided-terminators.ts";
import type { reflectOptions } from "../options.ts";

const askers = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

function answersFor(
  module: Module,
  { target, options }: PassContext<typeof reflectOptions>,
): Map<string, bigint> {
  const sm = Number.parseInt(target.options.cpu?.slice("sm_".length) ?? "") || 30;
  const answers = new Map([
    ["__CUDA_ARCH", BigInt(10 * sm)],
    ["__CUDA_FTZ", module.integerFlag("nvvm-reflect-ftz") ?? 0n],
    ["__CUDA_PREC_SQRT", module.integerFlag("nvvm-reflect-prec-sqrt") ?? 0n],
  ]);
  for (const option of options["nvvm-reflect-add"]) {
    const [name, value = ""] = option.split("=");
    if (!name || !value)
      throw new FatalError(`${name ? "Missing value" : "Empty name"} in nvvm-reflect-add option '${option}'`);
    if (!/^\d+$/.test(value))
      throw new FatalError(`integer value expected in nvvm-reflect-add option '${option}'`);
    answers.set(name, BigInt(value));
  }
  return answers;
}

function questionOf(call: Instruction): string {
  const string =
    call.kind === "call" && call.argumentCount === 1 ? stripPointerCasts(call.operand(0)) : undefined;
  const text = string?.kind === "variable" ? string.initializer : undefined;
  if (text?.kind !== "bytes")
    throw new UnsupportedError("a use of __nvvm_reflect that is no call with a constant string", call);
  return text.bytes.replace(/\0$/, "");
}

function propagate(call: Instruction, answer: Value): void {
  const pending: [Instruction, Value][] = [[call, answer]];
  for (const [instruction, value] of pending) {
    if (!instruction.block) continue;
    const users = instruction.users.filter(isInstruction);
    instruction.replaceAndErase(value);
    for (const user of users) {
      if (user.block && user.isTerminator) foldDecidedTerminator(user.block);
      const folded = user.block && !user.isTerminator ? foldWithOperands(user) : undefined;
      if (folded) pending.push([user, folded]);
    }
  }
}

export default function reflect(module: Module, context: PassContext<typeof reflectOptions>): void {
  if (!context.options["nvvm-reflect-enable"]) return;
  const answers = answersFor(module, context);
  for (const asker of askers
    .map((name) => module.getFunction(name))
    .filter((fn): fn is IrFunction => fn?.isDeclaration === true)) {
    for (const call of asker.users.filter(isInstruction))
      propagate(call, constantInt(call.type, answers.get(questionOf(call)) ?? 0n));
    if (!asker.hasUses) asker.erase();
  }
}
