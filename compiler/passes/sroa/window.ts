import type { Instruction } from "../../ir/instruction.ts";
import type { Alloca, Load, Store } from "../../ir/instructions/memory.ts";
import { alignmentAt } from "../../ir/sizes.ts";
import type { Type } from "../../ir/types.ts";
import type { Value } from "../../ir/value.ts";
import { copyAliasTags, copyLoopGroups } from "../editing/access-metadata.ts";
import { Builder } from "../../ir/builder.ts";
import type { Agenda } from "./agenda.ts";
import type { Form } from "./forms.ts";
import { coincide, overlapOf, sizeOf } from "./partitions.ts";
import type { Slice, Span } from "./slices.ts";
import { extractBytes, extractLanes, insertBytes, insertLanes, laneType, reinterpret } from "./values.ts";

/** A partition with the alloca that holds it from now on. */
export interface Piece extends Span, Form {
  readonly alloca: Alloca;
  /** The alloca is the original one. */
  readonly isReused: boolean;
}

/** The bytes that one slice and one piece have in common, and the ways to reach them in the new alloca. */
export class Window {
  readonly agenda: Agenda;
  readonly piece: Piece;
  readonly slice: Slice;
  readonly builder: Builder;
  readonly size: number;
  readonly offsetInPiece: number;
  readonly offsetInSlice: number;
  readonly isWholePiece: boolean;
  readonly isWholeSlice: boolean;
  readonly align: number;

  constructor(agenda: Agenda, piece: Piece, slice: Slice) {
    const common = overlapOf(piece, slice);
    this.agenda = agenda;
    this.piece = piece;
    this.slice = slice;
    this.builder = this.builderAt(slice.user);
    this.size = sizeOf(common);
    this.offsetInPiece = common.start - piece.start;
    this.offsetInSlice = common.start - slice.start;
    this.isWholePiece = coincide(common, piece);
    this.isWholeSlice = coincide(common, slice);
    this.align = alignmentAt(piece.alloca.align, this.offsetInPiece);
  }

  builderAt(point: Instruction): Builder {
    return new Builder(point, `${this.piece.alloca.name}.${this.slice.start}.`);
  }

  /** An integer of the window's size. */
  get bitsType(): Type {
    return this.piece.type.context.integer(8 * this.size);
  }

  /** What `readPart` gives and `withPart` takes. */
  get partType(): Type {
    return this.piece.vector ? laneType(this.piece.vector, sizeOf(this.lanes)) : this.bitsType;
  }

  get lanes(): Span {
    const laneSize = this.agenda.layout.storeSize(this.piece.vector!.element);
    return { start: this.offsetInPiece / laneSize, end: (this.offsetInPiece + this.size) / laneSize };
  }

  /** The window's address, of the type that the slice's pointer has. */
  address(builder = this.builder): Value {
    const old = this.slice.pointer;
    // What earlier splits added to the name would otherwise pile up.
    const stem = old.name.replace(/^.*\.sroa\.(\d+\.(\d+\.)?)?/s, "").replace(/\.sroa_.*/s, "");
    const pointer = builder.bytesPast(this.piece.alloca, this.offsetInPiece, `${stem}.sroa_idx`, old);
    return builder.cast("addrspacecast", pointer, old.type, `${stem}.sroa_cast`);
  }

  /** The piece's address. A volatile access keeps its address space. */
  pieceAddress(volatile: boolean): Value {
    return volatile
      ? this.builder.cast("addrspacecast", this.piece.alloca, this.slice.pointer.type)
      : this.piece.alloca;
  }

  loadPiece(name: string): Load {
    const { type, alloca } = this.piece;
    return this.builder.load(type, alloca, alloca.align, name);
  }

  storePiece(value: Value, volatile = false): Store {
    const store = this.builder.store(
      reinterpret(this.builder, value, this.piece.type),
      this.pieceAddress(volatile),
      this.piece.alloca.align,
    );
    store.volatile = volatile;
    return this.inherit(store);
  }

  /** The window within the piece's value, which must have a vector or an integer form. */
  readPart(whole: Value): Value {
    const { builder, piece } = this;
    if (!piece.integer) return extractLanes(builder, whole, this.lanes);
    const bits = reinterpret(builder, whole, piece.integer);
    return this.isWholePiece ? bits : extractBytes(builder, bits, this.bitsType, this.offsetInPiece);
  }

  /** The piece's value with the window changed. */
  withPart(part: Value, oldName = "oldload"): Value {
    const { builder, piece } = this;
    const old = this.loadPiece(oldName);
    if (!piece.integer) return insertLanes(builder, old, part, this.lanes);
    return insertBytes(builder, reinterpret(builder, old, piece.integer), part, this.offsetInPiece);
  }

  /** Gives a new access the metadata that still holds of the slice's own. */
  inherit<Access extends Load | Store>(access: Access): Access {
    const { user } = this.slice;
    copyLoopGroups(user, access);
    copyAliasTags(user, access, this.offsetInSlice);
    if (access.kind === "store" && this.piece.isReused)
      access.setMetadata("DIAssignID", user.getMetadata("DIAssignID"));
    return access;
  }
}
