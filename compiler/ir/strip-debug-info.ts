import { postOrderFrom } from "../analysis/graph.ts";
import type { Context } from "./context.ts";
import type { GlobalValue } from "./globals.ts";
import type { Instruction } from "./instruction.ts";
import { distinctNode, metadataNode, MetadataNode } from "./metadata.ts";
import type { Module } from "./module.ts";

/** Remembers its answers, so that instructions which share a loop's node still share one. */
class LocationRemover {
  private readonly context: Context;
  private readonly results = new Map<MetadataNode, MetadataNode | undefined>();

  constructor(context: Context) {
    this.context = context;
  }

  /** The node without the locations in it, or undefined if nothing else is left. */
  from(root: MetadataNode): MetadataNode | undefined {
    const { results } = this;
    const heldBy = (node: MetadataNode): MetadataNode[] =>
      node.kind === "tuple" && !results.has(node)
        ? node.operands.filter((part) => part instanceof MetadataNode)
        : [];
    for (const node of postOrderFrom(root, heldBy))
      if (!results.has(node)) results.set(node, this.rebuilt(node));
    return results.get(root);
  }

  private rebuilt(node: MetadataNode): MetadataNode | undefined {
    if (node.kind !== "tuple") return node.kind === "DILocation" ? undefined : node;
    const others = node.operands.filter((part) => part !== node);
    const kept = others
      .map((part) => (part instanceof MetadataNode && this.results.has(part) ? this.results.get(part) : part))
      .filter((part) => part !== undefined);
    if (others.every((part, index) => part === kept[index])) return node;
    if (kept.length === 0) return undefined;
    if (!node.distinct) return metadataNode(this.context, kept);
    const copy = distinctNode(this.context, kept);
    if (node.operands[0] === node) copy.operands.unshift(copy);
    return copy;
  }
}

function stripInstruction(instruction: Instruction, locations: LocationRemover): boolean {
  const hadLocation = instruction.debugLocation !== undefined;
  instruction.debugLocation = undefined;
  instruction.eraseDebugRecords();
  for (const { kind, node } of instruction.attachments) {
    if (kind === "llvm.loop") instruction.setMetadata(kind, locations.from(node));
    if (kind === "heapallocsite" || kind === "DIAssignID") instruction.setMetadata(kind, undefined);
  }
  return hadLocation;
}

function stripGlobal(global: GlobalValue): boolean {
  if (global.kind === "ifunc" || !global.getMetadata("dbg")) return false;
  global.setMetadata("dbg", undefined);
  return true;
}

/** Removes all debug info, and tells whether there was any. */
export function stripDebugInfo(module: Module): boolean {
  if (!module.mayHaveDebugInfo) return false;
  const locations = new LocationRemover(module.context);
  let found = false;
  for (const name of module.namedMetadata.keys()) {
    if (name.startsWith("llvm.dbg.") || name === "llvm.gcov") found = module.namedMetadata.delete(name);
  }
  for (const global of module.globals) if (stripGlobal(global)) found = true;
  for (const instruction of module.instructions.reverse())
    if (stripInstruction(instruction, locations)) found = true;
  return found;
}
