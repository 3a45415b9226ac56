import { attributesOfParameter, type Attributed } from "../../ir/attributes.ts";
import { headerConstants, IrFunction, type Argument } from "../../ir/function.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Module } from "../../ir/module.ts";

const keptProperties = [
  "linkage",
  "dsoLocal",
  "visibility",
  "dllStorage",
  "unnamedAddress",
  "callingConvention",
  "section",
  "partition",
  "comdat",
  "align",
  "attachments",
  "garbageCollector",
  "sourceOffset",
] as const;

/** The calls of a function, if nothing else uses it and none of them ties its signature to the caller's. */
function directCalls(fn: IrFunction): CallInstruction[] | undefined {
  const calls = fn.uses.map(({ user, index }) =>
    user instanceof CallInstruction &&
    user.calledFunction === fn &&
    index === user.operandCount - 1 &&
    user.tail !== "musttail"
      ? user
      : undefined,
  );
  return calls.every((call) => call !== undefined) ? calls : undefined;
}

function keepAttributes(from: Attributed, to: Attributed, kept: readonly Argument[]): void {
  // `allocsize` names parameters by position.
  to.attributes = from.attributes.without("allocsize");
  to.returnAttributes = from.returnAttributes;
  to.parameterAttributes = kept.map(({ index }) => attributesOfParameter(from, index));
}

/** As in clspv, the new function goes to the end of the module. */
function narrowed(old: IrFunction, kept: readonly Argument[]): IrFunction {
  const fn = old.parent.add(
    new IrFunction(
      "",
      old.context.function(
        old.returnType,
        kept.map(({ type }) => type),
      ),
      old.addressSpace,
    ),
  );
  for (const key of keptProperties) Object.assign(fn, { [key]: old[key] });
  for (const role of headerConstants) fn.setHeaderConstant(role, old.headerConstant(role));
  keepAttributes(old, fn, kept);
  fn.takeName(old);
  for (const block of old.blocks) block.insertInto(fn);
  kept.forEach((argument, index) => {
    argument.replaceAllUsesWith(fn.args[index]);
    fn.args[index].takeName(argument);
  });
  for (const argument of old.args) argument.dropMentions();
  return fn;
}

function redirect(call: CallInstruction, callee: IrFunction, kept: readonly Argument[]): void {
  const { tail, callingConvention, flags, debugLocation, attachments } = call;
  const args = kept.map(({ index }) => call.operand(index));
  const replacement = new CallInstruction(call.kind, callee.valueType, callee, args, call).insertBefore(call);
  Object.assign(replacement, { tail, callingConvention, flags, debugLocation, attachments });
  keepAttributes(call, replacement, kept);
  replacement.takeName(call);
  call.replaceAndErase(replacement);
}

export default function removeUnusedArguments(module: Module): void {
  const pending = new Set(module.definitions);
  for (const old of pending) {
    pending.delete(old);
    const kept = old.args.filter((argument) => argument.hasUses);
    const calls = directCalls(old);
    if (
      !calls ||
      kept.length === old.args.length ||
      old.callingConvention === "spir_kernel" ||
      old.valueType.variadic
    )
      continue;
    const fn = narrowed(old, kept);
    for (const call of calls) {
      // The caller may have had an argument only to pass it on.
      pending.add(call.function);
      redirect(call, fn, kept);
    }
    old.erase();
  }
}
