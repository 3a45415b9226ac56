// What the writers of assembly ask about a module's globals.
import { reachableFrom } from "../analysis/graph.ts";
import { elementAt, isNullValue, isUndefOrPoison, type Constant } from "../ir/constants.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { GlobalValue } from "../ir/globals.ts";
import type { Module } from "../ir/module.ts";
import { elementCount, elementType } from "../ir/types.ts";
import { isCompoundConstant, isGlobal, isInstruction, type Value } from "../ir/value.ts";

export function nameUnnamedGlobals(module: Module): void {
  module.globals
    .filter(({ name }) => name === "")
    .forEach((global, index) => global.setName(`__unnamed_${index + 1}`));
}

/** The functions and variables that mention a global, directly or within a constant. */
export function mentionersOf(global: GlobalValue): Set<GlobalValue> {
  const reached = reachableFrom<Value>(global, (value) =>
    value === global || isCompoundConstant(value) ? value.users : [],
  );
  reached.delete(global);
  const mentioners = new Set<GlobalValue>();
  for (const user of reached) {
    if (isInstruction(user)) mentioners.add(user.function);
    else if (isGlobal(user) && !isForCompiler(user)) mentioners.add(user);
  }
  return mentioners;
}

/** Whether it only tells the compiler something, and so is no part of the program. */
export function isForCompiler({ name, section }: GlobalValue): boolean {
  return /^(llvm|nvvm)\./.test(name) || section === "llvm.metadata";
}

/** Visits the scalars of an initialiser that are neither zero nor undefined, each with its position in bits. */
export function forEachScalar(
  constant: Constant,
  layout: DataLayout,
  visit: (scalar: Constant, bit: number) => void,
  start = 0,
): void {
  const { type } = constant;
  if (isNullValue(constant) || isUndefOrPoison(constant)) return;
  if (constant.kind !== "aggregate" && constant.kind !== "bytes") return visit(constant, start);
  const bitOf = (index: number): number => {
    if (type.kind === "struct") return 8 * layout.structLayout(type).offsets[index];
    const element = elementType(type, index)!;
    return index * (type.kind === "vector" ? layout.sizeInBits(element) : 8 * layout.allocSize(element));
  };
  for (let index = 0; index < elementCount(type); index++)
    forEachScalar(elementAt(constant, index)!, layout, visit, start + bitOf(index));
}

/** An offset as it follows a symbol. */
export function offsetSuffix(offset: bigint): string {
  return offset === 0n ? "" : `${offset > 0n ? "+" : ""}${offset}`;
}
