// Gives each partition of an alloca an alloca of its own, and moves the uses over.
import { intrinsicOf } from "../../analysis/effects.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import { Alloca } from "../../ir/instructions/memory.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import { Builder } from "../../ir/builder.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import { forgetAssumptionsAbout } from "../editing/assumptions.ts";
import { enclosingAlloca, type Agenda } from "./agenda.ts";
import { canResolveChoice, resolveChoice } from "./choices.ts";
import { chooseForm } from "./forms.ts";
import { partitionsOf, pinStraddlingAccesses, type Partition } from "./partitions.ts";
import { rewriteLoad, rewriteStore } from "./rewrite-accesses.ts";
import { retarget, rewriteCopy, rewriteSet } from "./rewrite-intrinsics.ts";
import { accessesThrough, memoryOperation, type AllocaUses } from "./slices.ts";
import { splitCopies } from "./split-copies.ts";
import { describePieces } from "./variables.ts";
import { Window, type Piece } from "./window.ts";

function makePiece(original: Alloca, partition: Partition, agenda: Agenda): Piece {
  const { start, end, index } = partition;
  const form = chooseForm(partition, original.allocatedType, agenda);
  if (start === 0 && form.type === original.allocatedType)
    return { ...form, start, end, alloca: original, isReused: true };
  const inherited = alignmentAt(original.align, start);
  const align =
    inherited > agenda.layout.abiAlignment(form.type)
      ? inherited
      : agenda.layout.preferredAlignment(form.type);
  const alloca = new Builder(original).insert(
    new Alloca(form.type, align, original.type.addressSpace),
    `${original.name}.sroa.${index}`,
  );
  return { ...form, start, end, alloca, isReused: false };
}

function rewriteChoice(window: Window, choice: Phi | Select): true {
  const old = window.slice.pointer as Instruction;
  const point =
    choice.kind === "select" ? choice : old.kind === "phi" ? old.parent.firstInsertionPoint! : old;
  // A phi may have the same pointer on several edges, which all change at the first.
  if (window.slice.use.value === old)
    choice.replaceUsesOf(
      old,
      window.address(window.builderAt(point === window.piece.alloca ? point.next! : point)),
    );
  window.agenda.discardIfUnused(old);
  for (const access of accessesThrough(choice, Infinity) ?? [])
    access.align = Math.min(access.align, window.align);
  return true;
}

function rewriteCall(window: Window, call: CallInstruction): boolean {
  const operation = memoryOperation(call);
  if (operation && !window.slice.splittable) return retarget(window, call);
  if (operation) return operation === "set" ? rewriteSet(window, call) : rewriteCopy(window, call);
  const { alloca } = window.piece;
  window.builder.intrinsic(intrinsicOf(call)!, [alloca.type], [alloca]);
  window.agenda.discard(call);
  return true;
}

/** Returns whether the use leaves the piece free to become a register. */
function rewriteUse(window: Window): boolean {
  const { user } = window.slice;
  if (user.kind === "load") return rewriteLoad(window, user);
  if (user.kind === "store") return rewriteStore(window, user);
  return user.kind === "phi" || user.kind === "select"
    ? rewriteChoice(window, user)
    : rewriteCall(window, user as CallInstruction);
}

function forgetAssumptions({ assumptions }: AllocaUses, agenda: Agenda): void {
  for (const pointer of new Set(assumptions.splice(0).map(({ value }) => value))) {
    for (const user of new Set(pointer.users))
      if (user.kind === "call" && user.intrinsic === "llvm.assume") forgetAssumptionsAbout(pointer, user);
    agenda.discardIfUnused(pointer);
  }
}

export function splitAlloca(alloca: Alloca, uses: AllocaUses, agenda: Agenda, mayBranch: boolean): void {
  const slices = splitCopies(uses.slices, agenda);
  pinStraddlingAccesses(slices, uses.size);
  const toResolve = new Set<Phi | Select>();

  const pieces = partitionsOf(slices).map((partition) => {
    const piece = makePiece(alloca, partition, agenda);
    const members = [...partition.tails, ...partition.slices];
    const users = members.map(({ user }) => user);
    const stored = users.flatMap((user) => (user.kind === "store" && enclosingAlloca(user.value)) || []);
    const outcomes = members.map((slice) => rewriteUse(new Window(agenda, piece, slice)));
    const choices = users.filter((user) => user.kind === "phi" || user.kind === "select");
    const isPromotable =
      outcomes.every(Boolean) && choices.every((choice) => canResolveChoice(choice, mayBranch));
    if (isPromotable) {
      forgetAssumptions(uses, agenda);
      for (const pointee of stored) agenda.toRetry.add(pointee);
      for (const choice of choices) toResolve.add(choice);
    }
    if (isPromotable && choices.length === 0) agenda.toPromote.add(piece.alloca);
    else if (isPromotable || !piece.isReused) agenda.toSplit.push(piece.alloca);
    return piece;
  });

  describePieces(alloca, pieces);
  const choices = [...toResolve].reverse();
  for (const kind of ["phi", "select"])
    for (const choice of choices) if (choice.kind === kind) resolveChoice(choice);
}
