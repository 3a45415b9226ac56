// An integer that is loaded only to be stored is a copy. Cutting it where the alloca is cut gives each piece
// accesses of its own, with no shifts and masks.
import { appendTo } from "../../analysis/collections.ts";
import { accessedType } from "../../analysis/effects.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Load, Store } from "../../ir/instructions/memory.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import type { Value } from "../../ir/value.ts";
import { copyAliasTags, copyLoopGroups } from "../editing/access-metadata.ts";
import { Builder } from "../../ir/builder.ts";
import type { Agenda } from "./agenda.ts";
import { overlapOf, partitionsOf, sizeOf } from "./partitions.ts";
import { sortSlices, type Slice, type Span } from "./slices.ts";

/** The parts of each load and store that spans several partitions, as offsets within the access. */
function partsOfAccesses(slices: readonly Slice[]): Map<Instruction, Span[]> {
  const parts = new Map<Instruction, Span[]>();
  for (const partition of partitionsOf(slices)) {
    for (const slice of [...partition.tails, ...partition.slices]) {
      if (!accessedType(slice.user) || (slice.start >= partition.start && slice.end <= partition.end))
        continue;
      const { start, end } = overlapOf(slice, partition);
      appendTo(parts, slice.user, { start: start - slice.start, end: end - slice.start });
    }
  }
  return parts;
}

class CopySplitter {
  readonly added: Slice[] = [];
  readonly replaced = new Set<Instruction>();
  private readonly agenda: Agenda;
  private readonly own: ReadonlyMap<Instruction, Slice>;

  constructor(slices: readonly Slice[], agenda: Agenda) {
    this.agenda = agenda;
    this.own = new Map(slices.map((slice) => [slice.user, slice]));
  }

  isOwn(access: Instruction): boolean {
    return this.own.has(access);
  }

  split(load: Load, stores: readonly Store[], parts: readonly Span[]): void {
    const values = parts.map((part) =>
      this.emitPart(load, part, (builder, pointer, align) =>
        builder.load(load.context.integer(8 * sizeOf(part)), pointer, align, load.name),
      ),
    );
    for (const store of stores) {
      parts.forEach((part, index) => {
        const piece = this.emitPart(store, part, (builder, pointer, align) =>
          builder.store(values[index], pointer, align),
        );
        copyAliasTags(store, piece, part.start);
      });
      this.retire(store);
    }
    if (this.isOwn(load)) this.retire(load);
    else this.reopen(load.pointer);
  }

  private emitPart<Access extends Load | Store>(
    whole: Load | Store,
    part: Span,
    emit: (builder: Builder, pointer: Value, align: number) => Access,
  ): Access {
    const builder = new Builder(whole);
    const pointer = builder.bytesPast(whole.pointer, part.start, `${whole.pointer.name}.sroa_idx`);
    const user = emit(builder, pointer, alignmentAt(whole.align, part.start));
    copyLoopGroups(whole, user);
    const base = this.own.get(whole)?.start;
    if (base !== undefined)
      this.added.push({
        user,
        pointer,
        use: user.operandUses.at(-1)!,
        start: base + part.start,
        end: base + part.end,
        splittable: false,
      });
    return user;
  }

  private retire(access: Load | Store): void {
    this.replaced.add(access);
    this.agenda.discard(access);
    if (!this.isOwn(access)) this.reopen(access.pointer);
  }

  /** The other end of the copy now has narrower accesses, so it is no longer ready for promotion. */
  private reopen(pointer: Value): void {
    const alloca = this.agenda.revisit(pointer);
    if (alloca) this.agenda.toPromote.delete(alloca);
  }
}

/** Returns the slices as they are afterwards. */
export function splitCopies(slices: Slice[], agenda: Agenda): Slice[] {
  const parts = partsOfAccesses(slices);
  if (parts.size === 0) return slices;
  const splitter = new CopySplitter(slices, agenda);
  const cutsOf = (access: Instruction): string | undefined =>
    parts
      .get(access)
      ?.map(({ end }) => end)
      .join();

  for (const [load, loadParts] of parts) {
    if (load.kind !== "load" || !load.isSimple || loadParts.at(-1)!.end !== agenda.accessSize(load.type))
      continue;
    const stores = load.users.filter((user) => user.kind === "store");
    const agrees = (store: Store): boolean =>
      store.isSimple && (!splitter.isOwn(store) || cutsOf(store) === cutsOf(load));
    if (stores.length === load.users.length && stores.every(agrees)) splitter.split(load, stores, loadParts);
  }
  for (const [store, storeParts] of parts) {
    if (store.kind !== "store" || !store.isSimple) continue;
    const load = store.value;
    if (load.kind === "load" && load.isSimple && !splitter.isOwn(load))
      splitter.split(load, [store], storeParts);
  }
  return sortSlices([...slices.filter(({ user }) => !splitter.replaced.has(user)), ...splitter.added]);
}
