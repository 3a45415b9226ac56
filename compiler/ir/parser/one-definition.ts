// Debug-info nodes that describe one C++ entity become one node, even where their other fields differ.
import { field, nodeField, numberField, tagOf } from "../debug-info.ts";
import { DebugFlag } from "../dwarf.ts";
import type { MetadataNode, MetadataOperand } from "../metadata.ts";

/** For each node that is dropped, the one that takes its place. */
type Twins = Map<MetadataNode, MetadataNode>;

function isDeclaration(type: MetadataNode): boolean {
  return (numberField(type, "flags") & DebugFlag.FwdDecl) !== 0;
}

function isIdentifiedType(node: MetadataNode | undefined): node is MetadataNode {
  return node?.kind === "DICompositeType" && field(node, "identifier") !== "";
}

/** A type with an identifier is one distinct node, and a definition of it beats a declaration. */
export function mergeTypesByIdentifier(nodes: readonly MetadataNode[], twins: Twins): void {
  const types = new Map<MetadataOperand, MetadataNode>();
  for (const node of nodes.filter(isIdentifiedType)) {
    const first = types.get(field(node, "identifier"));
    if (first && field(first, "tag") !== field(node, "tag")) continue;
    node.distinct = true;
    if (!first) {
      types.set(field(node, "identifier"), node);
      continue;
    }
    if (isDeclaration(first) && !isDeclaration(node)) first.operands = node.operands;
    twins.set(node, first);
  }
}

/** What tells a data member or a method's declaration from the others of its type. */
function memberKey(node: MetadataNode): string | undefined {
  const name = field(node, node.kind === "DISubprogram" ? "linkageName" : "name");
  if (typeof name !== "string" || name === "") return undefined;
  if (node.kind === "DISubprogram") return `method ${nodeField(node, "templateParams")?.id} ${name}`;
  return tagOf(node) === "member" ? `data ${name}` : undefined;
}

/** Of the members of an identified type that share a name, the first stays. */
export function mergeMembersByName(nodes: readonly MetadataNode[], twins: Twins): void {
  const members = new Map<string, MetadataNode>();
  for (const node of nodes) {
    if (node.distinct || (node.kind !== "DIDerivedType" && node.kind !== "DISubprogram")) continue;
    const scope = nodeField(node, "scope");
    const member = isIdentifiedType(scope) && memberKey(node);
    if (!member) continue;
    const key = `${(twins.get(scope) ?? scope).id} ${member}`;
    const first = members.get(key);
    if (first) twins.set(node, first);
    else members.set(key, node);
  }
}
