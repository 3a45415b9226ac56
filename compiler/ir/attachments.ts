import type { Context } from "./context.ts";
import type { MetadataNode } from "./metadata.ts";

/** `!kind node` on an instruction or a global. Lists of them are immutable, and in printing order. */
export interface Attachment {
  readonly kind: string;
  readonly node: MetadataNode;
}

export const noAttachments: readonly Attachment[] = [];

const fixedKinds = new Map(
  [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
    "make.implicit",
    "unpredictable",
    "invariant.group",
    "align",
    "llvm.loop",
    "type",
    "section_prefix",
    "absolute_symbol",
    "associated",
    "callees",
    "irr_loop",
    "llvm.access.group",
    "callback",
    "llvm.preserve.access.index",
    "vcall_visibility",
    "noundef",
    "annotation",
    "nosanitize",
    "func_sanitize",
    "exclude",
    "memprof",
    "callsite",
    "kcfi_type",
    "pcsections",
    "DIAssignID",
    "coro.outside.frame",
    "mmra",
    "noalias.addrspace",
    "callee_type",
    "nofree",
    "captures",
    "alloc_token",
    "implicit.ref",
  ].map((kind, rank) => [kind, rank]),
);

function rankOf(context: Context, kind: string): number {
  const custom = context.customMetadataKinds;
  let rank = fixedKinds.get(kind) ?? custom.get(kind);
  if (rank === undefined) custom.set(kind, (rank = fixedKinds.size + custom.size));
  return rank;
}

export function findAttachment(attachments: readonly Attachment[], kind: string): MetadataNode | undefined {
  for (const attachment of attachments) if (attachment.kind === kind) return attachment.node;
  return undefined;
}

/** Those of one kind keep their order. */
export function inPrintingOrder(context: Context, attachments: readonly Attachment[]): readonly Attachment[] {
  if (attachments.length === 0) return noAttachments;
  // New kinds are ranked as they come, which is not the order in which sorting asks.
  for (const { kind } of attachments) rankOf(context, kind);
  return attachments.toSorted((a, b) => rankOf(context, a.kind) - rankOf(context, b.kind));
}

/** Adds one after any others of its kind. */
export function addAttachment(
  context: Context,
  attachments: readonly Attachment[],
  kind: string,
  node: MetadataNode,
): readonly Attachment[] {
  const rank = rankOf(context, kind);
  const index = attachments.findLastIndex((attachment) => rankOf(context, attachment.kind) <= rank) + 1;
  return attachments.toSpliced(index, 0, { kind, node });
}

/** Replaces all of a kind, or with no node removes them. */
export function replaceAttachment(
  context: Context,
  attachments: readonly Attachment[],
  kind: string,
  node: MetadataNode | undefined,
): readonly Attachment[] {
  const others =
    attachments.length === 0 ? attachments : attachments.filter((attachment) => attachment.kind !== kind);
  return node ? addAttachment(context, others, kind, node) : others;
}
