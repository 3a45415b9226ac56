// Clang gives a partly initialised array a struct type, and then uses it as the array. Vulkan cannot cast pointers.
import { asAddress } from "../../analysis/pointers.ts";
import { operatorOf } from "../../analysis/values/term.ts";
import { constantAggregate, elementAt, type Constant } from "../../ir/constants.ts";
import { GlobalVariable } from "../../ir/globals.ts";
import { elementCount, elementType, isAggregate, subtypes, type Type } from "../../ir/types.ts";
import { isCompoundConstant, isInstruction, type User } from "../../ir/value.ts";

/** The one type of all its leaves, if it is an aggregate that has just one. */
function leafType(root: Type): Type | undefined {
  const parts = new Set([root]);
  for (const part of parts) if (isAggregate(part)) for (const member of subtypes(part)) parts.add(member);
  const leaves = [...parts].filter((part) => !isAggregate(part));
  return isAggregate(root) && leaves.length === 1 ? leaves[0] : undefined;
}

function* leavesOf(constant: Constant): Generator<Constant, undefined> {
  if (!isAggregate(constant.type)) yield constant;
  else
    for (let index = 0; index < elementCount(constant.type); index++)
      yield* leavesOf(elementAt(constant, index)!);
}

function regrouped(type: Type, leaves: Iterator<Constant, undefined>): Constant {
  if (!isAggregate(type)) return leaves.next().value!;
  return constantAggregate(
    type,
    Array.from({ length: elementCount(type) }, (_, index) => regrouped(elementType(type, index)!, leaves)),
  );
}

function leafCount(type: Type): number {
  if (type.kind === "array") return type.length * leafCount(type.element);
  return type.kind === "struct" ? type.fields.reduce((sum, field) => sum + leafCount(field), 0) : 1;
}

function isBitcast(user: User): boolean {
  return operatorOf(user) === "bitcast";
}

/** The type that a user takes the variable to have: by a cast with typed pointers, and otherwise by indexing. */
function typeSeenBy(user: User): Type | undefined {
  return isBitcast(user) && user.type.kind === "pointer" ? user.type.pointee : asAddress(user)?.sourceType;
}

function holdsSameData({ valueType, parent: { dataLayout } }: GlobalVariable, type: Type): boolean {
  const leaf = leafType(valueType);
  return (
    leaf !== undefined &&
    leaf === leafType(type) &&
    leafCount(valueType) === leafCount(type) &&
    dataLayout.storeSize(valueType) === dataLayout.storeSize(type)
  );
}

function copyAs(variable: GlobalVariable, initializer: Constant, type: Type): GlobalVariable {
  const { linkage, isConstant, align } = variable;
  const copy = new GlobalVariable(
    variable.name,
    type,
    regrouped(type, leavesOf(initializer)),
    variable.addressSpace,
  );
  return variable.parent.add(Object.assign(copy, { linkage, isConstant, align }));
}

/** Gives each user that sees the variable as another type a copy of the data in that type. */
export function normaliseVariable(variable: GlobalVariable, initializer: Constant): void {
  const copies = new Map<Type, GlobalVariable>();
  for (const use of variable.uses) {
    const { user } = use;
    const type = use.index === 0 ? typeSeenBy(user) : undefined;
    if (!type || type === variable.valueType || !holdsSameData(variable, type)) continue;
    const copy = copies.get(type) ?? copyAs(variable, initializer, type);
    copies.set(type, copy);
    if (!isBitcast(user)) user.replaceOperand(use, copy);
    else if (isInstruction(user)) user.replaceAndErase(copy);
    else if (isCompoundConstant(user)) user.replaceAllUsesWith(copy);
  }
}
