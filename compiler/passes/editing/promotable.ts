// Which allocas can live in registers, and what becomes of their uses.
import { accessedType, intrinsicOf, isLifetimeMarker } from "../../analysis/effects.ts";
import { isNonZero } from "../../analysis/values/non-zero.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { constantInt, isNullValue, isUndefOrPoison, nullValue, poison } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Store, type Alloca, type Load } from "../../ir/instructions/memory.ts";
import { IntegerCompare } from "../../ir/instructions/operations.ts";

import { isInstruction, type Value } from "../../ir/value.ts";
import { assumeBefore, forgetAssumptionsAbout } from "./assumptions.ts";

/** A use that only tells the optimiser something. */
function isMarker(user: Value): boolean {
  return isLifetimeMarker(user) || intrinsicOf(user) === "llvm.assume";
}

function isMarkerUse(user: Value): boolean {
  if (isMarker(user) || intrinsicOf(user) === "llvm.fake.use") return true;
  const samePlace =
    user.kind === "getelementptr"
      ? user.indices.every(isNullValue)
      : user.kind === "bitcast" || user.kind === "addrspacecast";
  return samePlace && user.users.every(isMarker);
}

/** Whether it is only loaded and stored, as its own type. */
export function isPromotable(alloca: Alloca): boolean {
  return alloca.users.every((user) => {
    if (user.kind !== "load" && user.kind !== "store") return isMarkerUse(user);
    if (user.volatile || (user.kind === "store" && user.value === alloca)) return false;
    return accessedType(user) === alloca.allocatedType;
  });
}

/** Leaves a promotable alloca with its loads and stores alone. */
export function dropMarkerUses(pointer: Instruction): void {
  for (const user of pointer.users) {
    if (!isInstruction(user) || !user.block || user.kind === "load" || user.kind === "store") continue;
    if (user.kind === "call" && user.intrinsic === "llvm.assume") forgetAssumptionsAbout(pointer, user);
    else {
      dropMarkerUses(user);
      user.erase();
    }
  }
}

/** Replaces a load with the value that it reads, keeping what its `!noundef` and `!nonnull` promised. */
export function replaceLoad(load: Load, loaded: Value): void {
  const { context } = load;
  const value = loaded === load ? poison(load.type) : loaded;
  if (load.getMetadata("noundef")) {
    // Storing through poison is LLVM's way to say `unreachable` without ending the block.
    if (isUndefOrPoison(value))
      new Store(constantInt(context.i1, true), poison(context.ptr), 1).insertBefore(load);
    else if (load.getMetadata("nonnull") && !isNonZero(value, queryAt(load)))
      assumeBefore(load, new IntegerCompare("ne", value, nullValue(value.type)).insertBefore(load));
  }
  load.replaceAndErase(value);
}
