import { parseLayoutRules, pointerLayout, type Alignments, type LayoutRules } from "./data-layout-syntax.ts";
import { nextPowerOfTwo } from "./sizes.ts";
import { storageType } from "./target-types.ts";
import { addressSpaceOf, withScalarType, type StructType, type Type } from "./types.ts";

export { DataLayoutError } from "./data-layout-syntax.ts";

/** In bytes. `size` includes the padding at the end. */
interface StructLayout {
  readonly size: number;
  readonly alignment: number;
  readonly offsets: readonly number[];
}

export function alignTo(size: number, alignment: number): number {
  return Math.ceil(size / alignment) * alignment;
}

/** Sizes and alignments, in bytes unless a name says bits. Those of scalable types are for a vscale of 1. */
export class DataLayout {
  private static readonly parsed = new Map<string, DataLayout>();

  readonly text: string;
  readonly rules: Readonly<LayoutRules>;
  private readonly structLayouts = new WeakMap<StructType, StructLayout>();
  private readonly integerWidths: readonly number[];

  private constructor(text: string) {
    this.text = text;
    this.rules = parseLayoutRules(text);
    this.integerWidths = [...this.rules.integers.keys()].sort((a, b) => a - b);
  }

  /** Throws a `DataLayoutError` for a bad text. The empty text gives LLVM's defaults. */
  static parse(text: string): DataLayout {
    let layout = DataLayout.parsed.get(text);
    if (!layout) DataLayout.parsed.set(text, (layout = new DataLayout(text)));
    return layout;
  }

  get bigEndian(): boolean {
    return this.rules.bigEndian;
  }

  get allocaAddressSpace(): number {
    return this.rules.allocaAddressSpace;
  }

  get programAddressSpace(): number {
    return this.rules.programAddressSpace;
  }

  get globalsAddressSpace(): number {
    return this.rules.globalsAddressSpace;
  }

  pointerBits(addressSpace = 0): number {
    return pointerLayout(this.rules, addressSpace).bits;
  }

  indexBits(addressSpace = 0): number {
    return pointerLayout(this.rules, addressSpace).indexBits;
  }

  isNonIntegral(addressSpace: number): boolean {
    return pointerLayout(this.rules, addressSpace).nonIntegral;
  }

  isLegalInteger(bits: number): boolean {
    return this.rules.legalIntegerWidths.includes(bits);
  }

  /** The integer that is as wide as a pointer, or a vector of them for a vector of pointers. */
  pointerSizedType(pointer: Type): Type {
    return withScalarType(pointer, pointer.context.integer(this.pointerBits(addressSpaceOf(pointer))));
  }

  /** The integer, or vector of them, in which offsets from a pointer are computed. */
  indexType(pointer: Type): Type {
    return withScalarType(pointer, pointer.context.integer(this.indexBits(addressSpaceOf(pointer))));
  }

  /** It is 0 for a type that has no size. */
  sizeInBits(type: Type): number {
    switch (type.kind) {
      case "integer":
      case "float":
        return type.bits;
      case "pointer":
        return this.pointerBits(type.addressSpace);
      case "vector":
        return type.length * this.sizeInBits(type.element);
      case "array":
        return type.length * this.allocSize(type.element) * 8;
      case "struct":
        return this.structLayout(type).size * 8;
      case "target":
        return this.sizeInBits(storageType(type));
      case "x86_amx":
        return 8192;
      default:
        return 0;
    }
  }

  /** How many bytes a store may overwrite. */
  storeSize(type: Type): number {
    return Math.ceil(this.sizeInBits(type) / 8);
  }

  /** The distance between the elements of an array. */
  allocSize(type: Type): number {
    return alignTo(this.storeSize(type), this.abiAlignment(type));
  }

  abiAlignment(type: Type): number {
    return this.alignment(type, "abi");
  }

  preferredAlignment(type: Type): number {
    return this.alignment(type, "preferred");
  }

  structLayout(type: StructType): StructLayout {
    let layout = this.structLayouts.get(type);
    if (layout) return layout;
    let end = 0;
    let alignment = 1;
    const offsets = type.fields.map((field) => {
      const fieldAlignment = type.packed ? 1 : this.abiAlignment(field);
      const offset = alignTo(end, fieldAlignment);
      alignment = Math.max(alignment, fieldAlignment);
      end = offset + this.allocSize(field);
      return offset;
    });
    layout = { size: alignTo(end, alignment), alignment, offsets };
    if (!type.opaque) this.structLayouts.set(type, layout);
    return layout;
  }

  private alignment(type: Type, which: keyof Alignments): number {
    const { rules, integerWidths } = this;
    switch (type.kind) {
      case "integer": {
        const width =
          integerWidths.find((bits) => bits >= type.bits) ?? integerWidths[integerWidths.length - 1];
        return rules.integers.get(width)![which];
      }
      case "float":
      case "vector": {
        const stated = (type.kind === "float" ? rules.floats : rules.vectors).get(this.sizeInBits(type));
        return stated?.[which] ?? nextPowerOfTwo(this.storeSize(type));
      }
      case "pointer":
        return pointerLayout(rules, type.addressSpace)[which];
      case "array":
        return this.alignment(type.element, which);
      case "struct":
        return type.packed && which === "abi"
          ? 1
          : Math.max(rules.aggregates[which], this.structLayout(type).alignment);
      case "target":
        return this.alignment(storageType(type), which);
      default:
        return type.kind === "x86_amx" ? 64 : 1;
    }
  }
}
