// Walks over metadata, none of them recursive.
import type { Attachment } from "./attachments.ts";
import { layoutOf, nodeField } from "./debug-info.ts";
import { MetadataNode } from "./metadata.ts";
import type { Module } from "./module.ts";

/** Visits each node before those it holds, in LLVM's order. `enter` returns false for one that it has seen. */
export function visitNodes(root: MetadataNode, enter: (node: MetadataNode) => boolean): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!enter(node)) continue;
    // The list in a generic node is part of it, and no node of its own.
    const holder = node.kind === "GenericDINode" ? (nodeField(node, "operands") ?? node) : node;
    const order = layoutOf(holder)?.visitOrder;
    for (let position = (order ?? holder.operands).length - 1; position >= 0; position--) {
      const operand = holder.operands[order ? order[position] : position];
      if (operand instanceof MetadataNode) stack.push(operand);
    }
  }
}

/** Replaces each node that the module holds directly, rather than through another node. */
export function replaceRootNodes(module: Module, replace: (node: MetadataNode) => MetadataNode): void {
  const replaceIn = (attachments: readonly Attachment[]): readonly Attachment[] =>
    attachments.every(({ node }) => replace(node) === node)
      ? attachments
      : attachments.map(({ kind, node }) => ({ kind, node: replace(node) }));
  for (const [name, nodes] of module.namedMetadata) module.namedMetadata.set(name, nodes.map(replace));
  for (const global of module.globals) global.attachments = replaceIn(global.attachments);
  for (const instruction of module.instructions) {
    instruction.attachments = replaceIn(instruction.attachments);
    instruction.debugLocation &&= replace(instruction.debugLocation);
    for (const { value } of instruction.operandUses) {
      if (value.kind === "metadata" && value.metadata instanceof MetadataNode)
        value.metadata = replace(value.metadata);
    }
    for (const record of instruction.debugRecords) {
      record.debugLocation = replace(record.debugLocation);
      record.operands = record.operands.map((operand) =>
        operand instanceof MetadataNode ? replace(operand) : operand,
      );
    }
  }
}
