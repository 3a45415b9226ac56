// Vulkan takes a module's constant data as one buffer.
import type { Builder } from "../../ir/builder.ts";
import { removeDeadConstantUsers, unfoldedExpression } from "../../ir/compound-constants.ts";
import { constantAggregate, constantInt, nullValue, type Constant } from "../../ir/constants.ts";
import { alignTo } from "../../ir/data-layout.ts";
import { GlobalVariable } from "../../ir/globals.ts";
import { Cast } from "../../ir/instructions/operations.ts";
import { GetElementPtr } from "../../ir/instructions/memory.ts";
import type { Module } from "../../ir/module.ts";
import { inboundsFlags } from "../../ir/opcodes.ts";
import { elementType } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { UnsupportedError, type PassContext } from "../pass.ts";
import { replaceInInstructions } from "./expand-constants.ts";
import { normaliseVariable } from "./normalise-variables.ts";
import type { clusterOptions } from "./passes.ts";

const constantAddressSpace = 2;
/** How `!push_constants` names the field that holds the buffer's address. */
const constantsPointerKind = 9n;

type Member = readonly [variable: GlobalVariable, initializer: Constant];

function constantVariables(module: Module): Member[] {
  return [...module.variables].flatMap((variable) =>
    variable.initializer && variable.addressSpace === constantAddressSpace
      ? [[variable, variable.initializer] as const]
      : [],
  );
}

/** Zeroes, in the widest words that fit. */
function padding({ context }: Module, bytes: number): Constant {
  const word = bytes % 4 === 0 ? 4 : bytes % 2 === 0 ? 2 : 1;
  return nullValue(context.array(context.integer(word * 8), bytes / word));
}

/** One field for each different initializer, padded to the alignment that its variables ask for. */
function layOut(
  module: Module,
  members: readonly Member[],
): { fields: Constant[]; indices: Map<Constant, number>; align: number } {
  const { dataLayout } = module;
  const alignments = new Map<Constant, number>();
  for (const [{ align }, initializer] of members)
    alignments.set(initializer, Math.max(align, alignments.get(initializer) ?? 0));
  const layout = { fields: [] as Constant[], indices: new Map<Constant, number>(), align: 0 };
  let end = 0;
  for (const [initializer, align] of alignments) {
    const natural = alignTo(end, dataLayout.abiAlignment(initializer.type));
    const offset = alignTo(natural, align || 1);
    if (offset > natural) layout.fields.push(padding(module, offset - end));
    layout.indices.set(initializer, layout.fields.push(initializer) - 1);
    layout.align = Math.max(layout.align, align);
    end = offset + dataLayout.allocSize(initializer.type);
  }
  // Once the struct states an alignment, a variable that states none no longer gets its type's by itself.
  for (const [{ align }, { type }] of layout.align > 0 ? members : [])
    if (align === 0) layout.align = Math.max(layout.align, dataLayout.abiAlignment(type));
  return layout;
}

function fieldIndices({ context }: Value, index: number): Constant[] {
  return [constantInt(context.i32, 0), constantInt(context.i32, index)];
}

function loadClusterAddress(build: Builder, cluster: GlobalVariable): Value {
  const block = cluster.parent.getGlobal("__push_constants");
  const kinds = block?.getMetadata("push_constants");
  const index =
    kinds?.operands.findIndex((_, position) => kinds.integerAt(position) === constantsPointerKind) ?? -1;
  const type = block && elementType(block.valueType, index);
  if (!block || index < 0 || type?.kind !== "integer")
    throw new UnsupportedError("@__push_constants has no field for the address of the constants");
  const field = build.emit(
    new GetElementPtr(block.valueType, block, fieldIndices(block, index), inboundsFlags),
  );
  return build.insert(
    new Cast("inttoptr", build.load(type, field, cluster.parent.dataLayout.abiAlignment(type)), cluster.type),
  );
}

export default function clusterConstants(
  module: Module,
  { options }: PassContext<typeof clusterOptions>,
): void {
  for (const [variable, initializer] of constantVariables(module)) normaliseVariable(variable, initializer);
  for (const [variable] of constantVariables(module)) {
    removeDeadConstantUsers(variable);
    if (!variable.hasUses) variable.erase();
  }
  const members = constantVariables(module);
  if (members.length === 0) return;

  const { fields, indices, align } = layOut(module, members);
  const sourceType = module.context.struct(fields.map(({ type }) => type));
  const cluster = new GlobalVariable(
    "clspv.clustered_constants",
    sourceType,
    constantAggregate(sourceType, fields),
    constantAddressSpace,
  );
  module.add(Object.assign(cluster, { linkage: "internal", isConstant: true, align }));

  for (const [variable, initializer] of members) {
    const path = fieldIndices(cluster, indices.get(initializer) ?? 0);
    replaceInInstructions(variable, (build) => {
      const base = options["physical-storage-buffers"] ? loadClusterAddress(build, cluster) : cluster;
      return build.insert(new GetElementPtr(sourceType, base, path, inboundsFlags));
    });
    // What is left is in initializers, where no instruction can stand.
    variable.replaceAllUsesWith(
      unfoldedExpression("getelementptr", variable.type, [cluster, ...path], {
        sourceType,
        flags: inboundsFlags,
      }),
    );
    variable.erase();
  }
}
