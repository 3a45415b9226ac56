import type { Context } from "./context.ts";
import type { GlobalValue } from "./globals.ts";
import type { Instruction } from "./instruction.ts";
import { visitNodes } from "./metadata-graph.ts";
import { distinctNode, metadataNode, MetadataNode, type MetadataOperand } from "./metadata.ts";
import type { Module } from "./module.ts";

function holdsLocation(root: MetadataNode): boolean {
  const reached = new Set<MetadataNode>();
  visitNodes(root, (node) => !reached.has(node) && reached.add(node) && node.kind === "tuple");
  return [...reached].some(({ kind }) => kind === "DILocation");
}

/** Remembers its answers, so that instructions which share a loop's node still share one. */
class LocationRemover {
  private readonly context: Context;
  private readonly results = new Map<MetadataNode, MetadataNode | undefined>();

  constructor(context: Context) {
    this.context = context;
  }

  /** The node without the locations in it, or undefined if nothing else is left. */
  from(node: MetadataNode): MetadataNode | undefined {
    if (node.kind === "DILocation") return undefined;
    if (this.results.has(node)) return this.results.get(node);
    this.results.set(node, node);
    if (node.kind === "tuple" && holdsLocation(node)) this.results.set(node, this.rebuilt(node));
    return this.results.get(node);
  }

  private rebuilt(node: MetadataNode): MetadataNode | undefined {
    const kept = node.operands.flatMap<MetadataOperand>((part) =>
      part instanceof MetadataNode ? (part === node ? [] : (this.from(part) ?? [])) : [part],
    );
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
