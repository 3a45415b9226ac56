import { isPowerOfTwo } from "../analysis/values/integers.ts";
import {
  indexedType,
  type Alloca,
  type AtomicUpdate,
  type CompareExchange,
  type GetElementPtr,
  type Load,
  type Store,
} from "../ir/instructions/memory.ts";
import { isMisplaced, isScalable, isScalar, isSized, scalarType, type Type } from "../ir/types.ts";
import type { Value } from "../ir/value.ts";
import type { Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

type MemoryAccess = Load | Store | CompareExchange | AtomicUpdate;

export function checkSwiftError(slot: Value): void {
  for (const { user, index } of slot.uses) {
    if (user.kind === "store")
      check(index === 1, "swifterror value should be the second operand when used by stores", slot, user);
    else if (user.kind === "call" || user.kind === "invoke") {
      const isMarked = index >= user.argumentCount || user.attributesOfArgument(index).has("swifterror");
      check(
        isMarked,
        "swifterror value when used in a callsite should be marked with swifterror attribute",
        slot,
        user,
      );
    } else
      check(
        user.kind === "load",
        "swifterror value can only be loaded and stored from, or as a swifterror argument!",
        slot,
        user,
      );
  }
}

export function checkAlloca(verifier: Verifier, alloca: Alloca): void {
  const { allocatedType } = alloca;
  check(isSized(allocatedType), "Cannot allocate unsized type", alloca);
  check(!isMisplaced(allocatedType, "local"), "Alloca has illegal target extension type", alloca);
  check(alloca.count.type.kind === "integer", "Alloca array size must have integer type", alloca);
  if (alloca.swiftError) {
    check(allocatedType.kind === "pointer", "swifterror alloca must have pointer type", alloca);
    check(!alloca.isArray, "swifterror alloca must not be array allocation", alloca);
    verifier.run(checkSwiftError, alloca);
  }
  const { triple } = verifier.module;
  if (triple.startsWith("amdgcn") || triple.startsWith("r600"))
    check(alloca.type.addressSpace === 5, "alloca on amdgpu must be in addrspace(5)", alloca);
}

function checkAtomic(verifier: Verifier, access: MemoryAccess, type: Type): void {
  if (access.kind === "cmpxchg")
    check(
      type.kind === "integer" || type.kind === "pointer",
      "cmpxchg operand must have integer or pointer type",
      type,
      access,
    );
  else if (access.kind === "atomicrmw") {
    const isFloat = access.operation.startsWith("f");
    const wanted = isFloat ? "floating-point or fixed vector of floating-point" : "integer";
    const isSuitable =
      access.operation === "xchg" || (isFloat ? scalarType(type).kind === "float" : type.kind === "integer");
    check(isSuitable, `atomicrmw ${access.operation} operand must have ${wanted} type!`, access, type);
  } else {
    check(
      isScalar(scalarType(type)),
      `atomic ${access.kind} operand must have integer, pointer, floating point, or vector type!`,
      type,
      access,
    );
  }
  const bits = verifier.module.dataLayout.sizeInBits(type);
  check(bits >= 8, "atomic memory access' size must be byte-sized", type, access);
  check(
    isPowerOfTwo(BigInt(bits)),
    "atomic memory access' operand must have a power-of-two size",
    type,
    access,
  );
}

export function checkAccess(verifier: Verifier, access: MemoryAccess): void {
  const { type } = access.kind === "load" ? access : access.value;
  const pointer = access.pointer.type;
  if (pointer.kind !== "pointer")
    fail(`${access.kind === "load" ? "Load" : "Store"} operand must be a pointer.`, access);
  if (pointer.pointee)
    check(pointer.pointee === type, "Accessed type does not match pointer operand type!", access);
  if (!isSized(type))
    fail(`${access.kind === "load" ? "loading" : "storing"} unsized types is not allowed`, access);
  if (access.ordering) checkAtomic(verifier, access, type);
}

export function checkAddress(address: GetElementPtr): void {
  const { sourceType, indices } = address;
  const pointer = scalarType(address.pointer.type);
  check(pointer.kind === "pointer", "GEP base pointer is not a vector or a vector of pointers", address);
  check(isSized(sourceType), "GEP into unsized type!", address);
  if (sourceType.kind === "struct")
    check(
      !isScalable(sourceType),
      "getelementptr cannot target structure that contains scalable vectortype",
      address,
    );
  for (const index of indices)
    check(scalarType(index.type).kind === "integer", "GEP indexes must be integers", address);
  check(
    indexedType(sourceType, indices) && (pointer.pointee ?? sourceType) === sourceType,
    "Invalid indices for GEP pointer type!",
    address,
  );
  const result = scalarType(address.type);
  check(
    result.kind === "pointer" && result.addressSpace === pointer.addressSpace,
    "GEP address space doesn't match type",
    address,
  );
}
