// Reading and making debug-info nodes by field name.
import type { Context } from "./context.ts";
import { nodeLayouts, type NodeKind, type NodeLayout } from "./debug-info-fields.ts";
import { tags } from "./dwarf.ts";
import { metadataNode, MetadataNode, type MetadataOperand } from "./metadata.ts";

const locationLayout = nodeLayouts.get("DILocation");

/** Undefined for the kinds that are plain lists. */
export function layoutOf({ kind }: MetadataNode): NodeLayout | undefined {
  // Most nodes are locations.
  return kind === "DILocation" ? locationLayout : nodeLayouts.get(kind);
}

/** A field's value, or null if this kind of node has no such field. */
export function field(node: MetadataNode, name: string): MetadataOperand {
  const index = layoutOf(node)?.indexOf.get(name);
  return index === undefined ? null : node.operands[index];
}

export function nodeField(node: MetadataNode, name: string): MetadataNode | undefined {
  const value = field(node, name);
  return value instanceof MetadataNode ? value : undefined;
}

/** An integer, boolean or flags field. It is 0 if it is absent. */
export function numberField(node: MetadataNode, name: string): number {
  const value = field(node, name);
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : 0;
}

/** The node's tag without its prefix, such as `pointer_type`. */
export function tagOf(node: MetadataNode): string {
  return tags.byCode.get(numberField(node, "tag"))?.slice(tags.prefix.length) ?? "";
}

type Fields = Readonly<Record<string, MetadataOperand | undefined>>;

/** The operands of a node with these fields. The others come from `base`, or have their initial values. */
export function fieldOperands(kind: NodeKind, fields: Fields, base?: MetadataNode): MetadataOperand[] {
  const layout = nodeLayouts.get(kind);
  if (!layout) throw new Error(`${kind} has no fields`);
  return layout.names.map((name, index) => {
    if (name in fields) return fields[name] ?? layout.fields[index].initial;
    return base ? base.operands[index] : layout.fields[index].initial;
  });
}

/** A uniqued node, such as `debugNode(context, "DILocation", { line: 0, scope })`. */
export function debugNode(
  context: Context,
  kind: NodeKind,
  fields: Fields,
  base?: MetadataNode,
): MetadataNode {
  return metadataNode(context, fieldOperands(kind, fields, base), kind);
}

/** The DISubprogram that a location, a local variable or a scope lies in. */
export function enclosingSubprogram(start: MetadataNode): MetadataNode | undefined {
  let node: MetadataNode | undefined = start;
  // Broken debug info may have a cycle of scopes, which a second walker at half speed will meet.
  let trailing = start;
  for (let steps = 1; node && node.kind !== "DISubprogram"; steps++) {
    node = nodeField(node, "scope");
    if (steps % 2 === 0) trailing = nodeField(trailing, "scope") ?? trailing;
    if (node === trailing) return undefined;
  }
  return node;
}

/** The size in bits of a variable's type, looking through typedefs and qualifiers. */
export function variableSize(variable: MetadataNode): number | undefined {
  let type = nodeField(variable, "type");
  const seen = new Set<MetadataNode>();
  while (type?.kind === "DIDerivedType" && !numberField(type, "size") && !seen.has(type)) {
    seen.add(type);
    type = nodeField(type, "baseType");
  }
  return (type && numberField(type, "size")) || undefined;
}
