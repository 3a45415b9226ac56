// The first step of every calling convention: an aggregate is passed as its leaves.
import type { DataLayout } from "../ir/data-layout.ts";
import { isAggregate, type Type } from "../ir/types.ts";

/** A scalar or vector within a value. It keeps its IR type until a target assigns it a location. */
export interface Piece {
  readonly type: Type;
  /** In bytes, from the start of the value in memory. */
  readonly offset: number;
}

/** The leaves of a type in order. `void` and empty aggregates have none. */
export function splitValue(type: Type, layout: DataLayout, offset = 0, pieces: Piece[] = []): Piece[] {
  if (type.kind === "struct") {
    const { offsets } = layout.structLayout(type);
    type.fields.forEach((field, index) => splitValue(field, layout, offset + offsets[index], pieces));
  } else if (type.kind === "array") {
    const stride = layout.allocSize(type.element);
    for (let index = 0; index < type.length; index++)
      splitValue(type.element, layout, offset + index * stride, pieces);
  } else if (type.kind !== "void") pieces.push({ type, offset });
  return pieces;
}

export function pieceCount(type: Type): number {
  if (!isAggregate(type)) return type.kind === "void" ? 0 : 1;
  if (type.kind === "array") return type.length * pieceCount(type.element);
  return type.fields.reduce((sum, field) => sum + pieceCount(field), 0);
}

/** How many pieces come before the member that `extractvalue` would find at these indices. */
export function firstPieceOf(aggregate: Type, indices: readonly number[]): number {
  let first = 0;
  let type = aggregate;
  for (const index of indices) {
    if (type.kind === "struct") {
      for (const field of type.fields.slice(0, index)) first += pieceCount(field);
      type = type.fields[index];
    } else if (type.kind === "array") {
      type = type.element;
      first += index * pieceCount(type);
    }
  }
  return first;
}
