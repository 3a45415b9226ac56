import type { DataLayout } from "../../ir/data-layout.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { scalarType, type Type } from "../../ir/types.ts";
import type { Dominators } from "../control-flow.ts";

/** Where a question about a value is asked, and how far the search for the answer has gone. */
export interface Query {
  readonly layout: DataLayout;
  /** The answer need only hold here, so assumptions and earlier branches count. */
  readonly point: Instruction | undefined;
  /** They allow more answers. Leave them out once edges have changed. */
  readonly dominators: Dominators | undefined;
  readonly depth: number;
  /** The only lane of a vector that matters. */
  readonly lane: number | undefined;
}

/** Every analysis gives up this many operations from where it began, so each question takes bounded time. */
export const depthLimit = 6;

export function queryAt(point: Instruction, dominators?: Dominators): Query {
  return { layout: point.module.dataLayout, point, dominators, depth: 0, lane: undefined };
}

/** For questions about constants, which are in no function. */
export function queryIn(layout: DataLayout): Query {
  return { layout, point: undefined, dominators: undefined, depth: 0, lane: undefined };
}

export function deeper({ layout, point, dominators, depth, lane }: Query): Query {
  return { layout, point, dominators, depth: depth + 1, lane };
}

export function functionOf(query: Query): IrFunction | undefined {
  return query.point?.block?.owner;
}

/** The bits of an integer, a pointer or a floating-point value, or of each lane of a vector. */
export function widthOf(type: Type, query: Query): number {
  return query.layout.sizeInBits(scalarType(type));
}
