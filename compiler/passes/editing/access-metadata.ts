// What a load, a store or a copy passes on to the narrower or retyped accesses that replace it.
import { accessedType } from "../../analysis/effects.ts";
import { constantInt } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Load } from "../../ir/instructions/memory.ts";
import { metadataNode, type MetadataNode } from "../../ir/metadata.ts";
import { isScalable } from "../../ir/types.ts";

const scopeKinds = ["alias.scope", "noalias", "noalias.addrspace"];
const typelessLoadKinds = ["prof", "fpmath", "invariant.load", "nontemporal", "noundef"];
const pointerKinds = ["nonnull", "align", "dereferenceable", "dereferenceable_or_null"];

export function copyMetadata(from: Instruction, to: Instruction, kinds: readonly string[]): void {
  for (const { kind, node } of from.attachments) if (kinds.includes(kind)) to.setMetadata(kind, node);
}

/** What says that an access is independent across the iterations of a loop. */
export function copyLoopGroups(from: Instruction, to: Instruction): void {
  copyMetadata(from, to, ["llvm.mem.parallel_loop_access", "llvm.access.group"]);
}

/** A `!tbaa.struct`, which lists offsets, sizes and tags, for what is left after its first bytes. */
function fieldsAfter(fields: MetadataNode, skipped: bigint): MetadataNode {
  const kept = [];
  const { type, context } = fields.constantAt(0)!;
  for (let at = 0; at + 2 < fields.operands.length; at += 3) {
    const start = fields.integerAt(at)! - skipped;
    const end = start + fields.integerAt(at + 1)!;
    const first = start < 0n ? 0n : start;
    if (end > 0n)
      kept.push(constantInt(type, first), constantInt(type, end - first), fields.operands[at + 2]);
  }
  return metadataNode(context, kept);
}

function exactSize(access: Instruction): number | undefined {
  const type = accessedType(access);
  if (!type) return undefined;
  const bits = access.module.dataLayout.sizeInBits(type);
  return bits % 8 === 0 && !isScalable(type) ? bits / 8 : undefined;
}

/** Gives the aliasing facts of `whole` to `part`, which starts `offset` bytes into it. */
export function copyAliasTags(
  whole: Instruction,
  part: Instruction,
  offset = 0,
  size = exactSize(part),
): void {
  if (whole.attachments.length === 0) return;
  copyMetadata(whole, part, ["tbaa", ...scopeKinds]);
  const written = whole.getMetadata("tbaa.struct");
  const fields = offset > 0 && written?.constantAt(0) ? fieldsAfter(written, BigInt(offset)) : written;
  if (size === undefined) part.setMetadata("tbaa.struct", fields);
  else if (!whole.getMetadata("tbaa") && fields?.integerAt(0) === 0n && fields.integerAt(1) === BigInt(size))
    part.setMetadata("tbaa", fields.nodeAt(2));
}

function excludesZero(range: MetadataNode): boolean {
  const [lower, upper] = [range.integerAt(0)!, range.integerAt(1)!];
  return range.operands.length === 2 && lower > 0n && (upper === 0n || lower < upper);
}

/** What a load promises about its result, restated for a load of the same bytes as another type. */
export function copyResultFacts(from: Load, to: Load): void {
  const { context, type } = to;
  const layout = to.module.dataLayout;
  copyMetadata(from, to, typelessLoadKinds);
  if (type === from.type) return copyMetadata(from, to, ["range", ...pointerKinds]);
  if (layout.sizeInBits(type) !== layout.sizeInBits(from.type)) return;
  const range = from.getMetadata("range");
  if (type.kind === "pointer") {
    copyMetadata(from, to, pointerKinds);
    if (range && from.type.kind === "integer" && excludesZero(range))
      to.setMetadata("nonnull", metadataNode(context, []));
  } else if (type.kind === "integer" && from.getMetadata("nonnull")) {
    to.setMetadata("range", metadataNode(context, [constantInt(type, 1), constantInt(type, 0)]));
  }
}
