// A kernel's `byval` parameter is in the `.param` space, which cannot be written and has no generic address.
import { isTransfer } from "../../../codegen/intrinsic-kinds.ts";
import { AttributeSet } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { Argument, IrFunction } from "../../../ir/function.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { Alloca, GetElementPtr } from "../../../ir/instructions/memory.ts";
import { Cast } from "../../../ir/instructions/operations.ts";
import type { Type } from "../../../ir/types.ts";
import type { Use, Value } from "../../../ir/value.ts";
import type { PassContext } from "../../../passes/pass.ts";
import { isKernel } from "../calls/parameters.ts";
import { Space } from "../subtarget.ts";

function isOnlyRead(pointer: Value): boolean {
  return pointer.uses.every(({ user, index }) => {
    if (user.kind === "getelementptr") return user.type.kind === "pointer" && isOnlyRead(user);
    if (user.kind === "addrspacecast") return user.type === user.context.pointer(Space.param);
    return user.kind === "load" || (user.kind === "call" && isTransfer(user) && index === 1);
  });
}

function copyBytes(builder: Builder, [destination, source, size, volatile]: Value[]): CallInstruction {
  return builder.intrinsic(
    "llvm.memcpy",
    [destination.type, source.type, size.type],
    [destination, source, size, volatile],
  );
}

/** Makes a use that only reads read from the parameter space. */
function redirect(use: Use, pointer: Value, holdsGlobals: boolean): void {
  const { user } = use;
  if (user.kind === "getelementptr") {
    const address = new Builder(user).insert(
      new GetElementPtr(user.sourceType, pointer, user.indices, user.flags),
    );
    address.takeName(user);
    for (const inner of user.uses) redirect(inner, address, holdsGlobals);
    user.erase();
  } else if (user.kind === "call") {
    copyBytes(new Builder(user), user.args.with(1, pointer)).parameterAttributes = user.parameterAttributes;
    user.erase();
  } else if (user.kind === "addrspacecast") user.replaceAndErase(pointer);
  else {
    use.set(pointer);
    if (holdsGlobals && user.kind === "load" && user.type === user.context.pointer())
      markGlobal(user, new Builder(user.next!));
  }
}

/** The host fills in parameters, and it can point only to global memory. */
function markGlobal(pointer: Value, builder: Builder): void {
  const { uses } = pointer;
  const global = builder.insert(new Cast("addrspacecast", pointer, pointer.context.pointer(Space.global)));
  const generic = builder.insert(new Cast("addrspacecast", global, pointer.type));
  for (const use of uses) use.set(generic);
}

function lowerByValue(argument: Argument, type: Type, isCuda: boolean, hasGenericAddress: boolean): void {
  const { parent: fn, context, uses } = argument;
  const layout = fn.parent.dataLayout;
  const builder = new Builder(fn.entry.firstNonPhi);
  const readsOnly = isOnlyRead(argument);
  const parameter = builder.intrinsic(
    "llvm.nvvm.internal.addrspace.wrap",
    [context.pointer(Space.param), argument.type],
    [argument],
    `${argument.name}.param`,
  );
  if (readsOnly) {
    for (const use of uses) redirect(use, parameter, isCuda);
    return;
  }
  const align = argument.attributes.get("align") ?? layout.abiAlignment(type);
  const isInPlace = hasGenericAddress && argument.attributes.getString("nvvm.grid_constant") !== undefined;
  const replacement = builder.insert(
    isInPlace ? new Cast("addrspacecast", parameter, argument.type) : new Alloca(type, align),
  );
  for (const use of uses) use.set(replacement);
  if (isInPlace) return;
  const aligned = AttributeSet.empty.with("align", align);
  copyBytes(builder, [
    replacement,
    parameter,
    constantInt(context.i64, layout.allocSize(type)),
    constantInt(context.i1, 0),
  ]).parameterAttributes = [aligned, aligned];
}

export default function lowerKernelParameters(fn: IrFunction, { module, target }: PassContext): void {
  if (!isKernel(fn)) return;
  const isCuda = !module.triple.includes("nvcl");
  const { cpu = "", features = [] } = target.options;
  const sm = Number.parseInt(cpu.slice("sm_".length));
  const hasGenericAddress =
    sm >= 89 || (sm >= 70 && features.some((feature) => Number(feature.slice("+ptx".length)) >= 77));
  for (const argument of fn.args.filter(({ hasUses }) => hasUses)) {
    const type = argument.attributes.get("byval");
    if (typeof type === "object") lowerByValue(argument, type, isCuda, hasGenericAddress);
    const casts = argument.users.filter(
      (user) => user.kind === "inttoptr" && user.type === user.context.pointer(),
    );
    if (isCuda && casts.length === argument.users.length)
      for (const cast of casts) if (cast.kind === "inttoptr") markGlobal(cast, new Builder(cast.next!));
  }
}
