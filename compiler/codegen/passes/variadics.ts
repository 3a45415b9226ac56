// A variadic function becomes one whose last parameter points to a struct of the extra arguments. A `va_list` is
// a pointer into that struct.
import { attributesOfParameter } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { CallInstruction } from "../../ir/instructions/calls.ts";
import { Alloca, type VariadicArgument } from "../../ir/instructions/memory.ts";
import type { Module } from "../../ir/module.ts";
import type { FunctionType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { copyProperties } from "./global-properties.ts";

function withBuffer({ context, result, parameters }: FunctionType): FunctionType {
  return context.function(result, [...parameters, context.pointer()]);
}

/** The same function, with the buffer as one more parameter. */
function retype(old: IrFunction): IrFunction {
  const fn = new IrFunction("", withBuffer(old.valueType), old.addressSpace);
  copyProperties(old, fn);
  const { returnAttributes, parameterAttributes, callingConvention } = old;
  Object.assign(fn, { returnAttributes, parameterAttributes, callingConvention });
  old.parent.add(fn, old).takeName(old);
  for (const block of old.blocks) block.insertInto(fn);
  old.args.forEach((argument, index) => {
    argument.replaceAllUsesWith(fn.args[index]);
    fn.args[index].takeName(argument);
  });
  old.replaceAllUsesWith(fn);
  old.erase();
  return fn;
}

function rewriteCall(call: CallInstruction): void {
  const {
    context,
    args,
    functionType,
    module: { dataLayout },
  } = call;
  const fixed = functionType.parameters.length;
  const builder = new Builder(call);
  const extras = args.slice(fixed).map((argument, index) => {
    const attributes = attributesOfParameter(call, fixed + index);
    const pointee = attributes.get("byval");
    return typeof pointee === "object"
      ? builder.load(pointee, argument, attributes.get("align") ?? 1)
      : argument;
  });
  const type = context.struct(extras.length > 0 ? extras.map((extra) => extra.type) : [context.i8]);
  const { offsets, alignment } = dataLayout.structLayout(type);
  const buffer = call.function.entry.prepend(new Alloca(type, alignment));
  buffer.setName("vararg_buffer");
  extras.forEach((extra, index) =>
    builder.store(extra, builder.bytesPast(buffer, offsets[index]), dataLayout.abiAlignment(extra.type)),
  );

  const direct = builder.insert(
    new CallInstruction("call", withBuffer(functionType), call.callee, [...args.slice(0, fixed), buffer]),
  );
  const { callingConvention, attributes, returnAttributes, sourceOffset } = call;
  Object.assign(direct, {
    callingConvention,
    attributes,
    returnAttributes,
    sourceOffset,
    parameterAttributes: call.parameterAttributes.slice(0, fixed),
  });
  call.replaceAndErase(direct);
}

function rewriteFetch(fetch: VariadicArgument): void {
  const {
    type,
    context,
    module: { dataLayout },
    operands: [list],
  } = fetch;
  const builder = new Builder(fetch);
  const [pointer, align] = [context.pointer(), dataLayout.abiAlignment(type)];
  const [index, listAlign] = [dataLayout.indexType(pointer), dataLayout.abiAlignment(pointer)];
  const next = builder.intrinsic(
    "llvm.ptrmask",
    [pointer, index],
    [builder.bytesPast(builder.load(pointer, list, listAlign), align - 1), constantInt(index, -align)],
  );
  builder.store(builder.bytesPast(next, dataLayout.allocSize(type)), list, listAlign);
  fetch.replaceAndErase(builder.load(type, next, align));
}

function rewrite(instruction: Instruction, buffer: Value | undefined): void {
  if (instruction.kind === "va_arg") return rewriteFetch(instruction);
  // The target refuses a call with bundles.
  if (instruction.kind !== "call" || instruction.bundles.length > 0) return;
  const { intrinsic, context, module } = instruction;
  if (!intrinsic && instruction.functionType.variadic) return rewriteCall(instruction);
  if (!intrinsic?.startsWith("llvm.va_")) return;
  const [list, source] = instruction.args;
  const builder = new Builder(instruction);
  const align = module.dataLayout.abiAlignment(context.pointer());
  const value =
    intrinsic === "llvm.va_copy"
      ? builder.load(context.pointer(), source, align)
      : intrinsic === "llvm.va_start"
        ? buffer
        : undefined;
  if (value) builder.store(value, list, align);
  instruction.erase();
}

export function expandVariadics(module: Module): void {
  const retyped = new Set(
    [...module.functions].filter(({ valueType, intrinsic }) => valueType.variadic && !intrinsic).map(retype),
  );
  for (const fn of module.definitions)
    for (const instruction of fn.instructions)
      rewrite(instruction, retyped.has(fn) ? fn.args.at(-1) : undefined);
}
