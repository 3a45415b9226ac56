import type { Alloca } from "../../ir/instructions/memory.ts";
import type { MetadataNode } from "../../ir/metadata.ts";
import type { PhysicalRegister } from "./registers.ts";

export interface StackObject {
  /** Its number among the fixed objects, or among the others, in order of creation. */
  readonly id: number;
  /** Whether the caller chose its place, as for an argument. */
  readonly fixed: boolean;
  type: "default" | "spill-slot" | "variable-sized";
  offset: number;
  size: number;
  align: number;
  stackId: string;
  alloca?: Alloca;
  isImmutable?: boolean;
  isAliased?: boolean;
  isDead?: boolean;
  calleeSaved?: PhysicalRegister;
  isRestored?: boolean;
  localOffset?: number;
  /** The variable that it holds, with its expression and location. */
  debugInfo?: readonly MetadataNode[];
}

type Details = Partial<Omit<StackObject, "id" | "fixed" | "size" | "align">>;

/** A function's stack objects, and the facts that MIR lists under `frameInfo`. */
export class Frame {
  readonly objects: StackObject[] = [];
  readonly fixedObjects: StackObject[] = [];
  stackSize = 0;
  maxAlignment = 1;
  adjustsStack = false;
  hasCalls = false;
  hasTailCall = false;
  isCalleeSavedInfoValid = false;
  /** 2^32 - 1 until it is computed. */
  maxCallFrameSize = 0xffffffff;

  addObject(size: number, align: number, details?: Details): StackObject {
    this.maxAlignment = Math.max(this.maxAlignment, align);
    return add(this.objects, false, size, align, details);
  }

  addFixedObject(size: number, align: number, details?: Details): StackObject {
    return add(this.fixedObjects, true, size, align, details);
  }
}

function add(
  list: StackObject[],
  fixed: boolean,
  size: number,
  align: number,
  details?: Details,
): StackObject {
  const object: StackObject = {
    id: list.length,
    fixed,
    type: "default",
    offset: 0,
    size,
    align,
    stackId: "default",
    ...details,
  };
  list.push(object);
  return object;
}
