// Gives each piece of an argument list its registers or stack slots, by a target's rules.
import type { AttributeSet } from "../../../ir/attributes.ts";
import { alignTo, type DataLayout } from "../../../ir/data-layout.ts";
import type { Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import type { LowLevelType } from "../../mir/low-level-type.ts";
import type { PhysicalRegister, VirtualRegister } from "../../mir/registers.ts";
import { splitValue } from "../../value-pieces.ts";
import type { Extension } from "./parts.ts";

/** A leaf of an argument or result. It keeps its IR type, so a pointer in a struct is still a pointer. */
export interface ArgumentPiece {
  readonly type: Type;
  readonly register: VirtualRegister;
  readonly attributes: AttributeSet;
  /** The argument that it is a piece of. */
  readonly value?: Value;
  /** Whether that is an aggregate. */
  readonly isMember?: boolean;
}

export function piecesOf(
  type: Type,
  registers: readonly VirtualRegister[],
  attributes: AttributeSet,
  layout: DataLayout,
  value?: Value,
): ArgumentPiece[] {
  return splitValue(type, layout).map((leaf, index) => ({
    type: leaf.type,
    register: registers[index],
    attributes,
    value,
    isMember: leaf.type !== type,
  }));
}

export function extensionOf({ attributes }: ArgumentPiece): Extension {
  return attributes.has("signext") ? "G_SEXT" : attributes.has("zeroext") ? "G_ZEXT" : "G_ANYEXT";
}

export type Location = PhysicalRegister | number;

export interface Assignment {
  readonly piece: ArgumentPiece;
  /** The machine type of each part, and that of the place which holds it. */
  readonly partType: LowLevelType;
  readonly placeType: LowLevelType;
  /** A register or a stack offset for each part. */
  readonly locations: readonly Location[];
  /** For `byval`, the size of the copy on the stack. */
  readonly copySize?: number;
}

export interface Convention {
  breakDown(piece: ArgumentPiece): Pick<Assignment, "partType" | "placeType"> & { readonly count: number };
  /** The registers to try, in order. */
  registersFor(piece: ArgumentPiece): readonly PhysicalRegister[];
  /** The size and alignment of a stack slot. Undefined if nothing may go on the stack. */
  readonly slotSize: number | undefined;
}

export class Assigner {
  stackSize = 0;
  private readonly taken = new Set<number>();
  private readonly convention: Convention;
  private readonly layout: DataLayout;

  constructor(convention: Convention, layout: DataLayout) {
    this.convention = convention;
    this.layout = layout;
  }

  reserve(register: PhysicalRegister): void {
    for (const unit of register.units) this.taken.add(unit);
  }

  isFree(register: PhysicalRegister): boolean {
    return !register.units.some((unit) => this.taken.has(unit));
  }

  private stackSlot(size: number, align = 1): number | undefined {
    const { slotSize } = this.convention;
    if (slotSize === undefined) return undefined;
    const offset = alignTo(this.stackSize, Math.max(align, slotSize));
    this.stackSize = offset + alignTo(Math.max(size, 1), slotSize);
    return offset;
  }

  private locate(piece: ArgumentPiece): Location | undefined {
    const register = this.convention.registersFor(piece).find((candidate) => this.isFree(candidate));
    if (register) this.reserve(register);
    return register ?? this.stackSlot(1);
  }

  /** Undefined if there is no room. */
  assign(pieces: readonly ArgumentPiece[]): Assignment[] | undefined {
    const assignments: Assignment[] = [];
    for (const piece of pieces) {
      const { count, partType, placeType } = this.convention.breakDown(piece);
      const copied = piece.attributes.get("byval");
      const copySize = typeof copied === "object" ? this.layout.allocSize(copied) : undefined;
      const locations =
        typeof copied === "object"
          ? [this.stackSlot(copySize ?? 0, piece.attributes.get("align") ?? this.layout.abiAlignment(copied))]
          : Array.from({ length: count }, () => this.locate(piece));
      if (!locations.every((location) => location !== undefined)) return undefined;
      assignments.push({ piece, partType, placeType, locations, copySize });
    }
    return assignments;
  }
}
