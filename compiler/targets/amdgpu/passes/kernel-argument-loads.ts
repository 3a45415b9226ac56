// Turns a kernel's arguments into loads from its argument segment, which later passes can see through.
import { Builder } from "../../../ir/builder.ts";
import { constantInt } from "../../../ir/constants.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { GetElementPtr } from "../../../ir/instructions/memory.ts";
import { metadataNode } from "../../../ir/metadata.ts";
import { inboundsFlags } from "../../../ir/opcodes.ts";
import { alignmentAt } from "../../../ir/sizes.ts";
import { isAggregate, type Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { explicitArgumentOffset, implicitArgumentBytes } from "../calls/inputs.ts";
import { kernelLayout, segmentAlignment, type KernelArgument } from "../calls/kernel-arguments.ts";
import { isKernel } from "../function-kinds.ts";
import { AddressSpace, subtargetOf } from "../subtarget.ts";

/** A load would lose what these say about the pointer. */
function staysArgument({ argument }: KernelArgument): boolean {
  const { type, attributes, parent } = argument;
  if (type.kind !== "pointer" || attributes.has("byref")) return false;
  const isShared = type.addressSpace === AddressSpace.local || type.addressSpace === AddressSpace.region;
  return (
    attributes.has("noalias") ||
    (isShared && !subtargetOf(parent).has("ci-insts") && !subtargetOf(parent).isHsa)
  );
}

function argumentValue(builder: Builder, segment: Value, { argument, offset }: KernelArgument): Value {
  const { type, name, context } = argument;
  const addressAt = (at: number, suffix: string): Value =>
    builder.insert(
      new GetElementPtr(context.i8, segment, [constantInt(context.i64, at)], inboundsFlags),
      name + suffix,
    );
  const loadAt = (loaded: Type, at: number, suffix: string): Value => {
    const load = builder.load(loaded, addressAt(at, suffix), alignmentAt(segmentAlignment, at));
    load.setMetadata("invariant.load", metadataNode(context, []));
    return load;
  };
  if (argument.attributes.has("byref"))
    return builder.cast("addrspacecast", addressAt(offset, ".byval.kernarg.offset"), type);
  const bits = argument.parent.parent.dataLayout.sizeInBits(type);
  let value: Value;
  if (bits < 32 && !isAggregate(type)) {
    // Scalar loads read whole words.
    const word = loadAt(context.i32, offset - (offset % 4), ".kernarg.offset.align.down");
    const shifted = offset % 4 === 0 ? word : builder.binary("lshr", word, 8 * (offset % 4));
    value = builder.cast("bitcast", builder.resize(shifted, context.integer(bits)), type);
  } else if (type.kind === "vector" && type.length === 3)
    value = builder.shuffle(loadAt(context.vector(type.element, 4), offset, ".kernarg.offset"), [0, 1, 2]);
  else value = loadAt(type, offset, ".kernarg.offset");
  value.setName(`${name}.load`);
  return value;
}

export function loadKernelArguments(fn: IrFunction): void {
  if (!isKernel(fn.callingConvention)) return;
  const { args, size, align } = kernelLayout(fn);
  const loaded = args.filter((place) => place.argument.hasUses && !staysArgument(place));
  if (args.length === 0) return;
  const first = [...fn.entry.instructions].find(
    (instruction) => instruction.kind !== "alloca" || !instruction.isStatic,
  )!;
  const { debugRecords } = first;
  const builder = new Builder(first);
  const segment = builder.intrinsic("llvm.amdgcn.kernarg.segment.ptr", [], []);
  segment.setName(`${fn.name}.kernarg.segment`);
  const implicit = implicitArgumentBytes(fn);
  const total = alignTo(
    implicit > 0
      ? alignTo(explicitArgumentOffset(fn) + size, subtargetOf(fn).isHsa ? 8 : 4) + implicit
      : explicitArgumentOffset(fn) + size,
    4,
  );
  segment.returnAttributes = segment.returnAttributes
    .with("nonnull")
    .with("align", Math.max(segmentAlignment, align))
    .with("dereferenceable", BigInt(total));
  for (const place of loaded) place.argument.replaceAllUsesWith(argumentValue(builder, segment, place));
  // The records may mention the arguments, so they stay behind the loads.
  fn.entry.setRecordsAt(segment, []);
  fn.entry.setRecordsAt(first, debugRecords);
}
