// Merges loads, or stores, of neighbouring scalars into one vector access, where that is aligned.
import { Aliasing, locationOf, type Location } from "../../analysis/aliasing.ts";
import { declaredAlignment } from "../../analysis/dereferenceable.ts";
import { mayHaveSideEffects, mayReadMemory } from "../../analysis/effects.ts";
import { stripConstantOffsets } from "../../analysis/pointers.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import { constantInt, poison } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import { GetElementPtr, type Load, type Store } from "../../ir/instructions/memory.ts";
import { ExtractElement, InsertElement } from "../../ir/instructions/operations.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { eraseDeadInstructions } from "../../passes/editing/dead-code.ts";

interface Member {
  readonly access: Load | Store;
  readonly location: Location;
  readonly offset: number;
}

/** Accesses of one kind and element type from one base, with nothing between them that keeps them apart. */
interface Group {
  readonly kind: "load" | "store";
  readonly base: Value;
  readonly element: Type;
  readonly members: Member[];
}

const maxBytes = 16;
/** These bound the aliasing questions for each instruction. */
const [maxGroups, maxMembers] = [16, 32];

const typeOf = (access: Load | Store): Type => (access.kind === "load" ? access.type : access.value.type);

function merge({ kind, base, element }: Group, run: readonly Member[], align: number): void {
  const accesses = run.map(({ access }) => access);
  const point = accesses.reduce((chosen, access) =>
    access.comesBefore(chosen) === (kind === "load") ? access : chosen,
  );
  const { context, module } = point;
  const builder = new Builder(point);
  const type = context.vector(element, run.length);
  const pointer = builder.emit(
    new GetElementPtr(context.i8, base, [constantInt(module.dataLayout.indexType(base.type), run[0].offset)]),
  );
  const lane = (index: number): Value => constantInt(context.i32, index);
  if (kind === "load") {
    const vector = builder.load(type, pointer, align);
    const invariance = accesses.map((access) => access.getMetadata("invariant.load"));
    if (invariance.every(Boolean)) vector.setMetadata("invariant.load", invariance[0]);
    accesses.forEach((access, index) =>
      access.replaceAllUsesWith(builder.insert(new ExtractElement(vector, lane(index)))),
    );
  } else
    builder.store(
      accesses.reduce<Value>(
        (vector, access, index) => builder.emit(new InsertElement(vector, access.operand(0), lane(index))),
        poison(type),
      ),
      pointer,
      align,
    );
  const pointers = accesses.map((access) => access.pointer);
  for (const access of accesses) access.erase();
  eraseDeadInstructions(pointers.filter(({ kind: opcode }) => opcode === "getelementptr"));
}

function mergeRuns(group: Group): void {
  const { base, element, members } = group;
  if (members.length < 2) return;
  const layout = members[0].access.module.dataLayout;
  const size = layout.storeSize(element);
  const sorted = members.toSorted((a, b) => a.offset - b.offset);
  for (let at = 0; at < sorted.length; at++) {
    const { access, offset } = sorted[at];
    const align = Math.max(access.align, alignmentAt(declaredAlignment(base, layout), offset));
    const fits = (count: number): boolean =>
      count * size <= Math.min(align, maxBytes) &&
      at + count <= sorted.length &&
      sorted.slice(at, at + count).every((member, index) => member.offset === offset + index * size);
    const count = [16, 8, 4, 2].find(fits);
    if (!count) continue;
    merge(group, sorted.slice(at, at + count), align);
    at += count - 1;
  }
}

function groupsOf(block: BasicBlock, aliasing: Aliasing): Group[] {
  const layout = block.parent.parent.dataLayout;
  const all: Group[] = [];
  let open: Group[] = [];
  for (const access of block) {
    if ((access.kind !== "load" && access.kind !== "store") || !access.isSimple) {
      if (mayHaveSideEffects(access) || mayReadMemory(access)) open = [];
      continue;
    }
    const element = typeOf(access);
    const location = locationOf(access.pointer, element, layout);
    const { base, offset } = stripConstantOffsets(access.pointer, layout);
    // Loads move up past stores, so a store must miss whatever its group may yet read from the same base.
    const isInTheWay = (group: Group): boolean =>
      group.kind === "load"
        ? access.kind === "store" &&
          aliasing.mayOverlap({ ...location, pointer: group.base, size: undefined }, location)
        : group.members.some((member) => aliasing.mayOverlap(member.location, location));
    open = open.filter((group) => group.members.length < maxMembers && !isInTheWay(group)).slice(-maxGroups);
    if (
      (element.kind !== "integer" && element.kind !== "float") ||
      ![8, 16, 32, 64].includes(element.bits) ||
      base.type !== access.pointer.type
    )
      continue;
    let group = open.find(
      (candidate) =>
        candidate.kind === access.kind && candidate.base === base && candidate.element === element,
    );
    if (!group)
      for (const list of [open, all])
        list.push((group ??= { kind: access.kind, base, element, members: [] }));
    if (BigInt.asIntN(32, offset) === offset)
      group!.members.push({ access, location, offset: Number(offset) });
  }
  return all;
}

export function vectorizeAccesses(fn: IrFunction): void {
  const aliasing = new Aliasing(fn.parent.dataLayout);
  // Loads and stores are merged in separate rounds, since each round moves what the other reasons about.
  for (const kind of ["load", "store"])
    for (const block of fn.blocks)
      for (const group of groupsOf(block, aliasing)) if (group.kind === kind) mergeRuns(group);
}
