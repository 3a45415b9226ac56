// Reading and making debug-info nodes by field name.
import type { Context } from "./context.ts";
import { nodeLayouts, type NodeKind, type NodeLayout } from "./debug-info-fields.ts";
import { operations, tags } from "./dwarf.ts";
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

/** One step of a DIExpression, such as `{ name: "DW_OP_plus_uconst", args: [8n] }`. */
export interface ExpressionOperation {
  readonly name: string;
  readonly args: readonly bigint[];
}

function argumentCount(name: string): number {
  if (/^DW_OP_(bregx|LLVM_(convert|fragment|extract_bits_.*))$/.test(name)) return 2;
  return /^DW_OP_(const[us]|deref_size|plus_uconst|regx|breg\d+|LLVM_(tag_offset|entry_value|arg))$/.test(
    name,
  )
    ? 1
    : 0;
}

/** An unknown operation has an empty name. */
export function expressionOperations(expression: MetadataNode): ExpressionOperation[] {
  const elements = expression.operands as (number | bigint)[];
  const steps: ExpressionOperation[] = [];
  for (let at = 0; at < elements.length;) {
    const name = operations.byCode.get(Number(elements[at++])) ?? "";
    steps.push({ name, args: elements.slice(at, (at += argumentCount(name))).map(BigInt) });
  }
  return steps;
}

export function debugExpression(context: Context, steps: readonly ExpressionOperation[]): MetadataNode {
  const elements = steps.flatMap(({ name, args }) => {
    const code = operations.code(name);
    if (code === undefined) throw new Error(`${name} is not a DWARF operation`);
    return [code, ...args.map((argument) => BigInt.asUintN(64, argument))];
  });
  return metadataNode(context, elements, "DIExpression");
}

const allowedAnywhere =
  /^DW_OP_(LLVM_(implicit_pointer|convert|arg|tag_offset|extract_bits_.*)|const[us]|plus_uconst|plus|minus|mul|div|mod|or|and|xor|shl|shra?|x?deref|deref_size|lit0|not|dup|b?regx|push_object_address|over|rot|eq|ne|[gl][te]|neg|abs)$/;

export function isValidExpression(expression: MetadataNode): boolean {
  const steps = expressionOperations(expression);
  for (const [index, { name, args }] of steps.entries()) {
    if (args.length < argumentCount(name)) return false;
    if (/^DW_OP_b?reg\d+$/.test(name)) return true;
    const next = steps.at(index + 1);
    if (name === "DW_OP_LLVM_fragment") return !next;
    if (name === "DW_OP_stack_value") {
      if (next && next.name !== "DW_OP_LLVM_fragment") return false;
    } else if (name === "DW_OP_LLVM_entry_value") {
      const first = steps[0].name === "DW_OP_LLVM_arg" && steps[0].args[0] === 0n ? 1 : 0;
      if (index !== first || args[0] !== 1n) return false;
    } else if (name === "DW_OP_swap" ? steps.length === 1 : !allowedAnywhere.test(name)) return false;
  }
  return true;
}
