import { MetadataNode } from "../../ir/metadata.ts";
import { check } from "../violation.ts";

function isIdentified(node: MetadataNode): boolean {
  return node.operands[0] === node || typeof node.operands[0] === "string";
}

function checkScope(scope: MetadataNode): void {
  const count = scope.operands.length;
  check(count === 2 || count === 3, "scope must have two or three operands", scope);
  check(isIdentified(scope), "first scope operand must be self-referential or string", scope);
  check(
    count === 2 || scope.stringAt(2) !== undefined,
    "third scope operand must be string (if used)",
    scope,
  );
  const domain = scope.nodeAt(1);
  check(domain, "second scope operand must be MDNode", scope);
  check(
    domain.operands.length === 1 || domain.operands.length === 2,
    "domain must have one or two operands",
    domain,
  );
  check(isIdentified(domain), "first domain operand must be self-referential or string", domain);
  check(
    domain.operands.length === 1 || domain.stringAt(1) !== undefined,
    "second domain operand must be string (if used)",
    domain,
  );
}

export function checkScopeList(list: MetadataNode): void {
  for (const scope of list.operands) {
    check(scope instanceof MetadataNode, "scope list must consist of MDNodes", list);
    checkScope(scope);
  }
}
