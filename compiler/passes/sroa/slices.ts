// Which bytes of an alloca each of its uses touches.
import { accessedType, callMemoryEffects, isCall, isLifetimeMarker } from "../../analysis/effects.ts";
import { constantOffsetOf } from "../../analysis/pointers.ts";
import { Access, Capture, memoryAccess } from "../../ir/attributes.ts";
import { isNullValue } from "../../ir/constants.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Alloca, Load, Store } from "../../ir/instructions/memory.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import { addressSpaceOf, isScalable } from "../../ir/types.ts";
import type { Use, Value } from "../../ir/value.ts";
import { commonIncomingValue } from "../editing/blocks.ts";
import type { Agenda } from "./agenda.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Slice extends Span {
  readonly use: Use;
  readonly user: Instruction;
  /** What the use was before any rewriting. */
  readonly pointer: Value;
  /** It only moves bits, so it can be cut at any byte. */
  splittable: boolean;
}

export function memoryOperation(user: Instruction): "set" | "copy" | undefined {
  const intrinsic = user.kind === "call" ? user.intrinsic : undefined;
  if (intrinsic === "llvm.memset" || intrinsic === "llvm.memset.inline") return "set";
  return intrinsic === "llvm.memcpy" || intrinsic === "llvm.memcpy.inline" || intrinsic === "llvm.memmove"
    ? "copy"
    : undefined;
}

/** For a load, a store or a memory operation. */
export function isVolatile(user: Instruction): boolean {
  return "volatile" in user ? user.volatile : !isNullValue(user.operand(3));
}

/** By start; then those that cannot be cut; then the longer. */
export function sortSlices(slices: Slice[]): Slice[] {
  return slices.sort(
    (a, b) => a.start - b.start || Number(a.splittable) - Number(b.splittable) || b.end - a.end,
  );
}

function onlyReads(call: CallInstruction, { index }: Use): boolean {
  if (index >= call.argumentCount) return false;
  const attributes = call.attributesOfArgument(index);
  if (attributes.has("byval")) return true;
  const captures = attributes.get("captures") ?? Capture.provenance;
  const mayWriteLater = ((captures | (captures >> 4)) & Capture.provenance) === Capture.provenance;
  const writes =
    !attributes.has("readonly") &&
    !attributes.has("readnone") &&
    memoryAccess(callMemoryEffects(call), "argmem") & Access.write;
  return !mayWriteLater && !writes;
}

function decidedChoice(choice: Phi | Select): Value | undefined {
  if (choice.kind === "phi") return commonIncomingValue(choice);
  const { condition, whenTrue, whenFalse } = choice;
  if (condition.kind === "int") return condition.value ? whenTrue : whenFalse;
  return whenTrue === whenFalse ? whenTrue : undefined;
}

/** Each choice of a web is followed by itself, so a larger web would take quadratic time. */
const webLimit = 256;

function keepsAddress(user: Value): boolean {
  if (user.kind === "getelementptr") return user.indices.every(isNullValue);
  return ["phi", "select", "bitcast", "addrspacecast"].includes(user.kind);
}

/** The loads and stores that a phi or a select of pointers ends in. Undefined if it has any other use. */
export function accessesThrough(choice: Instruction, limit: number): (Load | Store)[] | undefined {
  const accesses: (Load | Store)[] = [];
  const pointers = new Set<Value>([choice]);
  for (const pointer of pointers) {
    for (const user of pointer.users) {
      if (user.kind === "load" || (user.kind === "store" && user.value !== pointer)) accesses.push(user);
      else if (keepsAddress(user) && pointers.size < limit) pointers.add(user);
      else return undefined;
    }
  }
  return accesses;
}

export class AllocaUses {
  /** `reads` is for uses that we cannot rewrite, but that leave the contents alone. */
  escape: "none" | "reads" | "writes" = "none";
  /** Instructions that touch no byte of the alloca, or whose behaviour is undefined. */
  readonly pointless = new Set<Instruction>();
  readonly pointlessOperands: Use[] = [];
  readonly assumptions: Use[] = [];
  slices: Slice[] = [];
  readonly size: number;
  private readonly agenda: Agenda;
  private readonly pending: { use: Use; offset: bigint | undefined }[] = [];
  private readonly followed = new Set<Value>();
  private readonly copies = new Map<Instruction, Slice | undefined>();
  private readonly choiceSizes = new Map<Instruction, number | undefined>();

  constructor(alloca: Alloca, agenda: Agenda) {
    this.agenda = agenda;
    this.size = agenda.layout.allocSize(alloca.allocatedType);
    this.follow(alloca, 0n);
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      if (this.visit(next.use, next.offset)) continue;
      this.escape = "writes";
      return;
    }
    this.slices = sortSlices(this.slices.filter(({ user }) => !this.pointless.has(user)));
  }

  private follow(pointer: Value, offset: bigint | undefined): true {
    if (!this.followed.has(pointer)) for (const use of pointer.uses) this.pending.push({ use, offset });
    this.followed.add(pointer);
    return true;
  }

  private drop(user: Instruction): true {
    this.pointless.add(user);
    return true;
  }

  private add(use: Use, start: number, length: number, splittable: boolean): true {
    const user = use.user as Instruction;
    if (length === 0 || start >= this.size) return this.drop(user);
    this.slices.push({
      use,
      user,
      pointer: use.value,
      start,
      end: Math.min(start + length, this.size),
      splittable,
    });
    return true;
  }

  private noteReader(): true {
    this.escape = "reads";
    return true;
  }

  /** Returns whether the use is understood. */
  private visit(use: Use, offset: bigint | undefined): boolean {
    const user = use.user as Instruction;
    const { layout } = this.agenda;
    if (user.kind === "getelementptr" || user.kind === "bitcast" || user.kind === "addrspacecast") {
      if (!user.hasUses) return this.drop(user);
      const step = user.kind === "getelementptr" ? constantOffsetOf(user, layout) : 0n;
      if (offset === undefined || step === undefined) return this.follow(user, undefined);
      return this.follow(user, BigInt.asIntN(layout.indexBits(addressSpaceOf(user.type)), offset + step));
    }
    const start = offset === undefined ? undefined : offset < 0n ? Infinity : Number(offset);
    if (user.kind === "phi" || user.kind === "select") return this.visitChoice(user, use, offset, start);
    if (isCall(user)) return this.visitCall(user, use, start);
    if (user.kind === "load" && start === undefined) return this.noteReader();
    if (user.kind !== "load" && (user.kind !== "store" || use.index === 0)) return false;

    const type = accessedType(user);
    const length = this.agenda.accessSize(type);
    if (start === undefined || length === undefined) return false;
    if (user.kind === "store" && start + length > this.size) return this.drop(user);
    return this.add(use, start, length, type.kind === "integer" && type.bits % 8 === 0 && !user.volatile);
  }

  private visitCall(call: CallInstruction, use: Use, start: number | undefined): boolean {
    if (call.intrinsic === "llvm.assume") return this.assumptions.push(use) > 0;
    const operation = memoryOperation(call);
    if (!operation) {
      if (isLifetimeMarker(call)) return start !== undefined && this.add(use, start, this.size, true);
      return call.intrinsic !== "llvm.fake.use" && onlyReads(call, use) && this.noteReader();
    }
    const count = call.operand(2);
    if (isNullValue(count) || this.pointless.has(call)) return this.drop(call);
    if (start === undefined) return false;
    const length = count.kind === "int" ? Number(count.value) : Infinity;
    if (!this.copies.has(call)) {
      this.add(use, start, length, count.kind === "int");
      this.copies.set(call, this.slices.at(-1));
      return true;
    }
    // Both ends of the copy are in this alloca.
    const otherEnd = this.copies.get(call)!;
    if (otherEnd.start === start && !isVolatile(call)) return this.drop(call);
    otherEnd.splittable = false;
    return this.add(use, start, length, false);
  }

  private visitChoice(
    choice: Phi | Select,
    use: Use,
    offset: bigint | undefined,
    start: number | undefined,
  ): boolean {
    if (!choice.hasUses) return this.drop(choice);
    if (!choice.parent.firstInsertionPoint) return false;
    const decided = decidedChoice(choice);
    if (decided === use.value) return this.follow(choice, offset);
    if (!decided) {
      if (!this.choiceSizes.has(choice)) this.choiceSizes.set(choice, this.widestAccess(choice));
      const length = this.choiceSizes.get(choice);
      if (start === undefined || length === undefined) return false;
      if (start < this.size) return this.add(use, start, length, false);
    }
    this.pointlessOperands.push(use);
    return true;
  }

  private widestAccess(choice: Instruction): number | undefined {
    const types = accessesThrough(choice, webLimit)?.map((access) => accessedType(access));
    if (!types || types.some(isScalable)) return undefined;
    return types.reduce((widest, type) => Math.max(widest, this.agenda.layout.storeSize(type)), 0);
  }
}
