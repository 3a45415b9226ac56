import type { IrFunction } from "../../ir/function.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { Verifier } from "../verifier.ts";
import { check, checkDebugInfo } from "../violation.ts";
import { checkMetadataGraph } from "./graph.ts";
import { checkEntryCount } from "./profiles.ts";

function checkTypeHash(node: MetadataNode): void {
  const hash = node.constantAt(0);
  check(node.operands.length === 1, "!kcfi_type must have exactly one operand", node);
  check(node.operands[0] !== null, "!kcfi_type operand must not be null", node);
  check(hash, "expected a constant operand for !kcfi_type", node);
  check(hash.kind === "int", "expected a constant integer operand for !kcfi_type", node);
  check(hash.type.bits === 32, "expected a 32-bit integer constant operand for !kcfi_type", node);
}

function checkSubprogramAttachment(
  verifier: Verifier,
  owner: IrFunction,
  node: MetadataNode,
  isFirst: boolean,
): void {
  if (owner.isDeclaration)
    return checkDebugInfo(
      !node.distinct,
      "function declaration may only have a unique !dbg attachment",
      owner,
    );
  checkDebugInfo(isFirst, "function must have a single !dbg attachment", owner, node);
  checkDebugInfo(node.kind === "DISubprogram", "function !dbg attachment must be a subprogram", owner, node);
  checkDebugInfo(node.distinct, "function definition may only have a distinct !dbg attachment", owner);
  checkDebugInfo(
    (verifier.subprogramOwners.get(node) ?? owner) === owner,
    "DISubprogram attached to more than one function",
    node,
    owner,
  );
  verifier.subprogramOwners.set(node, owner);
}

export function checkFunctionAttachments(verifier: Verifier, owner: IrFunction): void {
  owner.attachments.forEach(({ kind, node }, index) => {
    if (kind === "dbg") checkSubprogramAttachment(verifier, owner, node, index === 0);
    if (kind === "prof")
      check(!owner.isDeclaration, "function declaration may not have a !prof attachment", owner);
    if (kind === "prof" || kind === "kcfi_type") {
      verifier.run(kind === "prof" ? checkEntryCount : checkTypeHash, node);
      check(
        owner.attachments[index - 1]?.kind !== kind,
        `function must have a single !${kind} attachment`,
        owner,
        node,
      );
    }
    checkMetadataGraph(verifier, node, kind === "dbg" || owner.isDeclaration);
  });
}
