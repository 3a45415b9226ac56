// Whether an instruction may change the memory that another one reads.
import { Access, Capture, memoryAccess } from "../ir/attributes.ts";
import type { DataLayout } from "../ir/data-layout.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { MetadataNode } from "../ir/metadata.ts";
import { isScalable, scalarType, type Type } from "../ir/types.ts";
import { isGlobal, type Use, type Value } from "../ir/value.ts";
import { callMemoryEffects, isCall, mayWriteMemory } from "./effects.ts";
import { stripConstantOffsets, underlyingObject } from "./pointers.ts";

export interface Location {
  readonly pointer: Value;
  /** In bytes. Undefined means anywhere in the object, even before the pointer. */
  readonly size: number | undefined;
}

/** The object that a pointer is into, and the nearest pointer that it is a constant distance from. */
interface Origin {
  readonly object: Value;
  readonly base: Value;
  readonly offset: bigint;
}

/** How many uses are followed before a pointer is taken to have escaped. */
const useLimit = 100;

export function locationOf(pointer: Value, type: Type, layout: DataLayout): Location {
  return { pointer, size: isScalable(type) ? undefined : layout.storeSize(type) };
}

/** Whether an object is one that nothing outside the function knows of when it first appears. */
export function isLocalObject(object: Value): boolean {
  if (object.kind === "argument") return object.attributes.has("noalias") || object.attributes.has("byval");
  return object.kind === "alloca" || (isCall(object) && object.attributesOfResult().has("noalias"));
}

const isWholeObject = (object: Value): boolean =>
  isLocalObject(object) || (isGlobal(object) && object.kind !== "alias");

function leaks({ user, index }: Use): boolean {
  if (user.kind === "load" || user.kind === "store" || user.kind === "atomicrmw" || user.kind === "cmpxchg")
    return user.volatile || index !== (user.kind === "store" ? 1 : 0);
  if (!isCall(user)) return user.kind !== "icmp" && user.kind !== "ret";
  const captures = index < user.argumentCount ? (user.attributesOfArgument(index).get("captures") ?? -1) : -1;
  return (captures & (Capture.provenance | (Capture.provenance << 4))) !== 0;
}

const derivingKinds = new Set(["getelementptr", "bitcast", "addrspacecast", "select", "phi"]);

function areInSeparateScopes(a: Instruction, b: Instruction): boolean {
  const scopesIn = (instruction: Instruction, kind: string): MetadataNode[] =>
    (instruction.getMetadata(kind)?.operands ?? []) as MetadataNode[];
  const [own, avoided] = [scopesIn(a, "alias.scope"), scopesIn(b, "noalias")];
  return own.some((scope) =>
    own.every((other) => other.nodeAt(1) !== scope.nodeAt(1) || avoided.includes(other)),
  );
}

/** Answers for one function. It remembers which objects escape, so no new ways to escape may be added meanwhile. */
export class Aliasing {
  private readonly layout: DataLayout;
  private readonly origins = new Map<Value, Origin>();
  private readonly privateObjects = new Map<Value, boolean>();

  constructor(layout: DataLayout) {
    this.layout = layout;
  }

  mayOverlap(a: Location, b: Location): boolean {
    if (a.pointer.type.kind !== "pointer" || b.pointer.type.kind !== "pointer") return true;
    const [x, y] = [this.originOf(a.pointer), this.originOf(b.pointer)];
    if (x.object !== y.object)
      return !this.areSeparate(x.object, y.object) && !this.areSeparate(y.object, x.object);
    if (x.base !== y.base || a.size === undefined || b.size === undefined) return true;
    const gap = BigInt.asIntN(this.layout.indexBits(a.pointer.type.addressSpace), y.offset - x.offset);
    return gap < a.size && -gap < b.size;
  }

  /** Whether `writer` may change any of the places that `reader` reads. No places at all means any memory. */
  mayChange(writer: Instruction, reader: Instruction, places: readonly Location[] | undefined): boolean {
    const areScoped = writer.attachments.length > 0 && reader.attachments.length > 0;
    if (
      !mayWriteMemory(writer) ||
      (areScoped && (areInSeparateScopes(writer, reader) || areInSeparateScopes(reader, writer)))
    )
      return false;
    return places?.some((place) => this.mayWrite(writer, place)) ?? true;
  }

  private originOf(pointer: Value): Origin {
    let origin = this.origins.get(pointer);
    if (!origin)
      this.origins.set(
        pointer,
        (origin = { object: underlyingObject(pointer), ...stripConstantOffsets(pointer, this.layout) }),
      );
    return origin;
  }

  private mayWrite(writer: Instruction, place: Location): boolean {
    const { object } = this.originOf(place.pointer);
    if (object.kind === "variable" && object.isConstant) return false;
    if (isCall(writer)) return this.callMayWrite(writer, place, object);
    if (writer.kind === "load") return writer.ordering !== undefined;
    if (writer.kind !== "store" && writer.kind !== "atomicrmw" && writer.kind !== "cmpxchg") return true;
    const isOrdering = writer.ordering !== undefined && writer.ordering !== "unordered";
    return isOrdering || this.mayOverlap(locationOf(writer.pointer, writer.value.type, this.layout), place);
  }

  private callMayWrite(call: CallInstruction, place: Location, object: Value): boolean {
    const effects = callMemoryEffects(call);
    if (call.intrinsic === "llvm.stackrestore") return true;
    if (
      (memoryAccess(effects, "other") | memoryAccess(effects, "errnomem")) & Access.write &&
      !this.isPrivate(object)
    )
      return true;
    if (!(memoryAccess(effects, "argmem") & Access.write)) return false;
    return call.args.some((pointer, index) => {
      const isRead = ["readonly", "readnone"].some((key) => call.attributesOfArgument(index).has(key));
      return (
        scalarType(pointer.type).kind === "pointer" &&
        !isRead &&
        this.mayOverlap({ pointer, size: undefined }, place)
      );
    });
  }

  private areSeparate(object: Value, other: Value): boolean {
    if (isWholeObject(object) && isWholeObject(other)) return true;
    if (other.kind === "argument") return isLocalObject(object);
    return (other.kind === "load" || (isCall(other) && !other.intrinsic)) && this.isPrivate(object);
  }

  /** Whether it can only be reached through pointers that are visibly computed from it. */
  private isPrivate(object: Value): boolean {
    let verdict = this.privateObjects.get(object);
    if (verdict === undefined)
      this.privateObjects.set(object, (verdict = isLocalObject(object) && !escapes(object)));
    return verdict;
  }
}

/** Whether other code, or another thread, may get hold of a pointer into the object before the function returns. */
export function escapes(object: Value): boolean {
  const pointers = new Set([object]);
  let count = 0;
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use; use = use.next) {
      if (derivingKinds.has(use.user.kind)) pointers.add(use.user);
      else if (leaks(use)) return true;
      if (++count > useLimit) return true;
    }
  }
  return false;
}

/** The places that a call reads, if it only reads through its arguments. */
export function placesReadBy(call: CallInstruction): Location[] | undefined {
  if (callMemoryEffects(call) & ~Access.readwrite) return undefined;
  return call.args
    .filter(({ type }) => scalarType(type).kind === "pointer")
    .map((pointer) => ({ pointer, size: undefined }));
}
