import { attributesOfParameter } from "../ir/attributes.ts";
import type { BasicBlock } from "../ir/basic-block.ts";
import type { IrFunction } from "../ir/function.ts";
import { isTokenLike } from "../ir/target-types.ts";
import { isFirstClass, type Type } from "../ir/types.ts";
import { checkAttributes } from "./attributes.ts";
import { checkConvention } from "./calling-conventions.ts";
import { checkConvergence } from "./convergence.ts";
import { checkSiblingUnwinds } from "./funclets.ts";
import { checkGlobal } from "./globals.ts";
import { checkInstruction } from "./instructions.ts";
import { hasIntrinsicName } from "./intrinsics/identify.ts";
import { checkIntrinsicDeclaration } from "./intrinsics/intrinsics.ts";
import { checkSwiftError } from "./memory.ts";
import { checkDebugRecords, checkLocationScopes } from "./metadata/debug-records.ts";
import { checkFunctionAttachments } from "./metadata/function-attachments.ts";
import { checkPhiEntries } from "./phis.ts";
import { FunctionFacts, type Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

/** How messages name a type that only intrinsics may take or return. */
function intrinsicOnlyKind(type: Type): string | undefined {
  return isTokenLike(type)
    ? "token"
    : type.kind === "metadata" || type.kind === "x86_amx"
      ? type.kind
      : undefined;
}

function checkSignature(verifier: Verifier, owner: IrFunction): void {
  const isIntrinsic = hasIntrinsicName(owner);
  for (const argument of owner.args) {
    check(isFirstClass(argument.type), "Function arguments must have first-class types!", argument);
    const special = isIntrinsic ? undefined : intrinsicOnlyKind(argument.type);
    if (special) fail(`Function takes ${special} but isn't an intrinsic`, argument, owner);
    if (argument.attributes.has("swifterror")) verifier.run(checkSwiftError, argument);
  }
  const special = isIntrinsic ? undefined : intrinsicOnlyKind(owner.returnType);
  if (special) fail(`Function returns a ${special} but isn't an intrinsic`, owner);
}

function checkHeader(verifier: Verifier, owner: IrFunction): void {
  const { attributes, returnType, args } = owner;
  verifier.run(checkGlobal, verifier, owner);
  check(owner.linkage !== "common", "Functions may not have common linkage", owner);
  const returnsInMemory =
    attributesOfParameter(owner, 0).has("sret") || attributesOfParameter(owner, 1).has("sret");
  check(!returnsInMemory || returnType.kind === "void", "Invalid struct return type!", owner);
  verifier.run(checkAttributes, verifier, owner, owner.valueType);
  check(!attributes.has("builtin"), "Attribute 'builtin' can only be applied to a callsite.", owner);
  check(
    !args.some((argument) => argument.attributes.has("elementtype")),
    "Attribute 'elementtype' can only be applied to a callsite.",
    owner,
  );
  check(
    attributes.getString("aarch64_zt0_undef") === undefined,
    "Attribute 'aarch64_zt0_undef' can only be applied to a callsite.",
  );
  if (attributes.has("naked"))
    for (const argument of args) check(!argument.hasUses, "cannot use argument of naked function", argument);
  checkConvention(owner);
  checkSignature(verifier, owner);

  if (owner.isDeclaration) {
    check(
      !owner.headerConstant("personality"),
      "Function declaration shouldn't have a personality routine",
      owner,
    );
  } else {
    const { entry } = owner;
    check(!hasIntrinsicName(owner), "llvm intrinsics cannot be defined!", owner);
    check(entry.predecessors.length === 0, "Entry block to function must not have predecessors!", entry);
    check(!entry.address?.hasUses, "blockaddress may not be used with the entry block!", entry);
  }
  checkFunctionAttachments(verifier, owner);
  if (hasIntrinsicName(owner)) checkIntrinsicDeclaration(owner);
}

function checkTerminators(owner: IrFunction): void {
  for (let block = owner.blocks.first; block; block = block.next) {
    if (!block.instructions.last?.isTerminator)
      fail(`Basic Block in function '${owner.name}' does not have terminator!`, block);
  }
}

function checkBlock(verifier: Verifier, facts: FunctionFacts, block: BasicBlock): void {
  if (block.instructions.first?.kind === "phi") verifier.run(checkPhiEntries, block);
  for (let at = block.instructions.first; at; at = at.next) {
    if (at.debugRecords.length > 0) checkDebugRecords(verifier, facts, at);
    // Not `run`, which would make an array for each instruction.
    try {
      checkInstruction(verifier, facts, at);
    } catch (error) {
      verifier.record(error);
    }
  }
}

export function checkFunction(verifier: Verifier, owner: IrFunction): void {
  if (!verifier.run(checkTerminators, owner)) return;
  const facts = new FunctionFacts(owner);
  if (verifier.run(checkHeader, verifier, owner) && facts.subprogram)
    verifier.run(checkLocationScopes, facts);
  for (let block = owner.blocks.first; block; block = block.next) checkBlock(verifier, facts, block);
  if (facts.siblingUnwinds.size > 0) verifier.run(checkSiblingUnwinds, facts);
  if (facts.usesConvergenceTokens) checkConvergence(verifier, facts);
}
