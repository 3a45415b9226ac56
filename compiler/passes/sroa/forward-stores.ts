// An alloca that others only read must stay, but its own loads can take the stored values directly.
import { accessedType, isLifetimeMarker } from "../../analysis/effects.ts";
import { Alloca, Load, Store } from "../../ir/instructions/memory.ts";
import { coincide } from "./partitions.ts";
import { type Slice } from "./slices.ts";

/** The slices in groups, each of which overlaps no other. */
function overlappingGroups(slices: readonly Slice[]): Slice[][] {
  const groups: Slice[][] = [];
  let end = 0;
  for (const slice of slices) {
    if (slice.start >= end) groups.push([]);
    groups[groups.length - 1].push(slice);
    end = Math.max(end, slice.end);
  }
  return groups;
}

/** Gives each group of like accesses a shadow that takes its loads and a copy of its stores. Returns the shadows, to be promoted. */
export function shadowReadOnlyAlloca(alloca: Alloca, slices: readonly Slice[]): Alloca[] {
  return overlappingGroups(slices.filter(({ user }) => !isLifetimeMarker(user))).flatMap((group) => {
    const type = accessedType(group[0].user);
    const accesses = group
      .map(({ user }) => user)
      .filter((user) => user instanceof Load || user instanceof Store);
    const isUniform = accesses.length === group.length && group.every((slice) => coincide(slice, group[0]));
    if (!type || !isUniform || !accesses.every((access) => access.isSimple && accessedType(access) === type))
      return [];
    if (!accesses.some(({ kind }) => kind === "load")) return [];

    const shadow = new Alloca(type, alloca.align, alloca.type.addressSpace).insertBefore(alloca);
    shadow.setName(accesses[0].name);
    for (const access of accesses) {
      if (access.kind === "load") access.setOperand(0, shadow);
      else new Store(access.value, shadow, 1).insertBefore(access);
    }
    return [shadow];
  });
}
