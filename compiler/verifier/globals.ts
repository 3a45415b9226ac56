import { stripPointerCasts } from "../analysis/pointers.ts";
import { isNullValue, type Constant } from "../ir/constants.ts";
import type { GlobalAlias, GlobalValue, GlobalVariable } from "../ir/globals.ts";
import { ValueMetadata, type MetadataNode } from "../ir/metadata.ts";
import { isMisplaced, isScalable, isSized, type Type } from "../ir/types.ts";
import { isCompoundConstant, isConstant, isGlobal, type Value } from "../ir/value.ts";
import { checkConstant } from "./constants.ts";
import { checkVariableExpression } from "./metadata/debug-variables.ts";
import { checkMetadataGraph } from "./metadata/graph.ts";
import { checkRanges } from "./metadata/ranges.ts";
import type { Verifier } from "./verifier.ts";
import { check, checkDebugInfo, fail } from "./violation.ts";

function isDeclarationForLinker(global: GlobalValue): boolean {
  return global.isDeclaration || global.linkage === "available_externally";
}

function stripCastsAndAliases(start: Value): Value {
  const seen = new Set<Value>();
  let value = stripPointerCasts(start);
  for (; value.kind === "alias" && !seen.has(value); value = stripPointerCasts(value.target)) seen.add(value);
  return value;
}

function checkLinkedGlobal(global: GlobalValue, node: MetadataNode, word: "associated" | "ref"): void {
  const [operand] = node.operands;
  check(node.operands.length === 1, `${word} metadata must have one operand`, global, node);
  check(operand !== null || word === "ref", "associated metadata must have a global value", global, node);
  check(operand instanceof ValueMetadata, `${word} metadata must be ValueAsMetadata`, global, node);
  check(operand.value.type.kind === "pointer", `${word} value must be pointer typed`, global, node);
  const target = stripCastsAndAliases(operand.value);
  check(isConstant(target), `${word} metadata must point to a GlobalObject`, global, target);
  const message =
    word === "ref"
      ? "values should not reference themselves"
      : "global values should not associate to themselves";
  check(target !== global, message, global, node);
}

function checkAttachments(verifier: Verifier, global: GlobalValue): void {
  for (const { kind, node } of global.attachments) {
    if (kind === "associated") checkLinkedGlobal(global, node, kind);
    if (kind === "implicit.ref") {
      check(!global.isDeclaration, "ref metadata must not be placed on a declaration", global);
      checkLinkedGlobal(global, node, "ref");
    }
    if (kind === "absolute_symbol")
      verifier.run(checkRanges, global, node, verifier.module.dataLayout.pointerSizedType(global.type), kind);
  }
}

/** The rules for every kind of global. */
export function checkGlobal(verifier: Verifier, global: GlobalValue): void {
  const { linkage, isDeclaration, visibility, dllStorage } = global;
  const isExternal = linkage === "external" || linkage === "extern_weak";
  check(
    !isDeclaration || isExternal,
    "Global is external, but doesn't have external or weak linkage!",
    global,
  );
  checkAttachments(verifier, global);
  if (linkage === "appending") {
    check(global.kind === "variable", "Only global variables can have appending linkage!", global);
    check(global.valueType.kind === "array", "Only global arrays can have appending linkage!", global);
  }
  check(!global.comdat || !isDeclarationForLinker(global), "Declaration may not be in a Comdat!", global);
  if (dllStorage === "dllexport")
    check(visibility !== "hidden", "dllexport GlobalValue must have default or protected visibility", global);
  if (dllStorage === "dllimport") {
    check(visibility === "default", "dllimport GlobalValue must have default visibility", global);
    check(!global.dsoLocal, "GlobalValue with DLLImport Storage is dso_local!", global);
    check(isDeclarationForLinker(global), "Global is marked as dllimport, but not external", global);
  }
}

function checkInitializer(variable: GlobalVariable, initializer: Constant): void {
  check(
    initializer.type === variable.valueType,
    "Global variable initializer type does not match global variable type!",
    variable,
  );
  check(isSized(initializer.type), "Global variable initializer must be sized", variable);
  if (variable.linkage !== "common") return;
  check(isNullValue(initializer), "'common' global must have a zero initializer!", variable);
  check(!variable.isConstant, "'common' global may not be marked constant!", variable);
  check(!variable.comdat, "'common' global may not be in a Comdat!", variable);
}

const wrongSpecialType = "wrong type for intrinsic global variable";

function checkConstructorEntry(variable: GlobalVariable, entry: Type): void {
  const [priority, callee, data] = entry.kind === "struct" ? entry.fields : [];
  const space = variable.parent.dataLayout.programAddressSpace;
  const startsWell =
    priority === variable.context.i32 && callee?.kind === "pointer" && callee.addressSpace === space;
  check(entry.kind === "struct" && entry.fields.length <= 3 && startsWell, wrongSpecialType, variable);
  check(
    data,
    "the third field of the element type is mandatory, specify ptr null to migrate from the obsoleted 2-field form",
  );
  check(data.kind === "pointer", wrongSpecialType, variable);
}

function checkUsedList(variable: GlobalVariable, entry: Type): void {
  const { initializer, name } = variable;
  check(entry.kind === "pointer", wrongSpecialType, variable);
  if (!initializer) return;
  check(initializer.kind === "aggregate", "wrong initializer for intrinsic global variable", initializer);
  for (const member of initializer.operands.map(stripPointerCasts)) {
    check(isGlobal(member) && member.kind !== "ifunc", `invalid ${name} member`, member);
    check(member.name, `members of ${name} must be named`, member);
  }
}

const specialVariables = new Map([
  ["llvm.global_ctors", checkConstructorEntry],
  ["llvm.global_dtors", checkConstructorEntry],
  ["llvm.used", checkUsedList],
  ["llvm.compiler.used", checkUsedList],
]);

export function checkVariable(verifier: Verifier, variable: GlobalVariable): void {
  const { initializer, valueType, name } = variable;
  if (initializer) checkInitializer(variable, initializer);
  const checkEntries = specialVariables.get(name);
  if (checkEntries) {
    check(
      !initializer || variable.linkage === "appending",
      "invalid linkage for intrinsic global variable",
      variable,
    );
    check(!variable.hasUses, "invalid uses of intrinsic global variable", variable);
    if (valueType.kind === "array") checkEntries(variable, valueType.element);
  }
  for (const { kind, node } of variable.attachments) {
    if (kind !== "dbg") continue;
    checkDebugInfo(
      node.kind === "DIGlobalVariableExpression",
      "!dbg attachment of global variable must be a DIGlobalVariableExpression",
    );
    verifier.run(checkVariableExpression, node, verifier);
  }
  check(!isScalable(valueType), "Globals cannot contain scalable types", variable);
  if (isMisplaced(valueType, "global")) fail(`Global @${name} has illegal target extension type`, valueType);
  if (initializer) verifier.run(checkConstant, verifier, initializer);
  checkGlobal(verifier, variable);
}

function checkAliasee({ soundAliases }: Verifier, alias: GlobalAlias): void {
  const isCopy = alias.linkage === "available_externally";
  const chain = new Set<Constant>([alias]);
  const pending = [alias.target];
  for (let part = pending.pop(); part; part = pending.pop()) {
    if (isCopy)
      check(
        isGlobal(part) && part.linkage === alias.linkage,
        "available_externally alias must point to available_externally global value",
        alias,
      );
    if (isCompoundConstant(part)) for (const operand of new Set(part.operands)) pending.push(operand);
    if (!isGlobal(part)) continue;
    check(isCopy || !isDeclarationForLinker(part), "Alias must point to a definition", alias);
    if (part.kind !== "alias") continue;
    check(!chain.has(part), "Aliases cannot form a cycle", alias);
    check(!part.isInterposable, "Alias cannot point to an interposable alias", alias);
    chain.add(part);
    if (!soundAliases.has(part)) pending.push(part.target);
  }
  for (const link of chain) soundAliases.add(link);
}

export function checkAlias(verifier: Verifier, alias: GlobalAlias): void {
  const { target } = alias;
  check(
    isGlobal(target) || target.kind === "expression",
    "Aliasee should be either GlobalValue or ConstantExpr",
    alias,
  );
  verifier.run(checkAliasee, verifier, alias);
  verifier.run(checkConstant, verifier, target);
  checkGlobal(verifier, alias);
}

export function checkIfunc(verifier: Verifier, ifunc: GlobalAlias): void {
  verifier.run(checkGlobal, verifier, ifunc);
  for (const { kind, node } of ifunc.attachments) {
    checkDebugInfo(kind !== "dbg", "an ifunc may not have a !dbg attachment", ifunc);
    check(kind !== "prof", "an ifunc may not have a !prof attachment", ifunc);
    checkMetadataGraph(verifier, node);
  }
  check(
    !["available_externally", "common", "appending", "extern_weak"].includes(ifunc.linkage),
    "IFunc should have private, internal, linkonce, weak, linkonce_odr, weak_odr, or external linkage!",
    ifunc,
  );
  const resolver = stripCastsAndAliases(ifunc.target);
  check(resolver.kind === "function", "IFunc must have a Function resolver", ifunc);
  check(!isDeclarationForLinker(resolver), "IFunc resolver must be a definition", ifunc);
  check(resolver.returnType.kind === "pointer", "IFunc resolver must return a pointer", ifunc);
}

/** COFF needs a symbol for each comdat, and a private global has none. */
export function checkComdats(verifier: Verifier): void {
  const { module } = verifier;
  if (!/-(win32|windows|mingw|cygwin|uefi|coff)/.test(module.triple) || /-(elf|macho)$/.test(module.triple))
    return;
  for (const name of module.comdats.keys()) {
    const global = module.getGlobal(name);
    verifier.run(check, global?.linkage !== "private", "comdat global value has private linkage", global);
  }
}
