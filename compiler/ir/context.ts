import { ConstantPool } from "./constant-pool.ts";
import { floatWidth, type FloatKind } from "./float.ts";
import type { MetadataNode } from "./metadata.ts";
import {
  type ArrayType,
  type FloatType,
  type FunctionType,
  type IntegerType,
  type PointerType,
  type SimpleType,
  type StructType,
  type TargetType,
  type Type,
  type TypeBase,
  type VectorType,
} from "./types.ts";

function idsOf(types: readonly Type[]): string {
  return types.map((type) => type.id).join();
}

/** Types of all kinds have one layout in the engine, which makes reading their `kind` several times quicker. */
function blankType(context: Context, id: number): TypeBase {
  const none = undefined;
  const blank = {
    context,
    id,
    contents: 0,
    kind: none,
    bits: none,
    name: none,
    addressSpace: none,
    pointee: none,
    element: none,
    length: none,
    exactLength: none,
    scalable: none,
    fields: none,
    packed: none,
    opaque: none,
    result: none,
    parameters: none,
    variadic: none,
    types: none,
    integers: none,
  };
  return blank;
}

/** Owns one module's types, constants and uniqued metadata. Every type and value knows its context. */
export class Context {
  private lastId = 0;
  private readonly integers = new Map<number, IntegerType>();
  private readonly opaquePointers = new Map<number, PointerType>();
  private readonly arrays = new Map<Type, Map<number | bigint, ArrayType>>();
  private readonly derived = new Map<string, TypeBase>();
  private structSuffix = 0;

  /** Whether pointers carry their pointee, as in the dialect of 2019. */
  typedPointers = false;
  /** Whether composite debug-info types with one identifier are one node. */
  mergesDebugTypes = true;
  identifiedStructCount = 0;
  readonly namedStructs = new Map<string, StructType>();
  /** The types that were found to hold an opaque struct, which may yet get its fields. */
  readonly unfinishedTypes: Type[] = [];
  readonly constants = new ConstantPool();
  /** By hash. A node whose hash is taken has the next number that is free. */
  readonly uniquedNodes = new Map<number, MetadataNode>();
  /** The attachment kinds that LLVM does not predefine, in order of first use, which is how they print. */
  readonly customMetadataKinds = new Map<string, number>();

  readonly void = this.simple("void");
  readonly label = this.simple("label");
  readonly metadata = this.simple("metadata");
  readonly i1 = this.integer(1);
  readonly i8 = this.integer(8);
  readonly i16 = this.integer(16);
  readonly i32 = this.integer(32);
  readonly i64 = this.integer(64);
  readonly ptr = this.pointer();

  nextId(): number {
    return ++this.lastId;
  }

  private create<T extends Type>(details: Omit<T, keyof TypeBase>): T {
    return Object.assign(blankType(this, this.nextId()), details) as unknown as T;
  }

  private intern<T extends Type>(key: string, details: Omit<T, keyof TypeBase>): T {
    let type = this.derived.get(key);
    if (!type) this.derived.set(key, (type = this.create<T>(details)));
    return type as T;
  }

  simple(kind: SimpleType["kind"]): SimpleType {
    return this.intern<SimpleType>(kind, { kind });
  }

  integer(bits: number): IntegerType {
    let type = this.integers.get(bits);
    if (!type) this.integers.set(bits, (type = this.create<IntegerType>({ kind: "integer", bits })));
    return type;
  }

  float(name: FloatKind): FloatType {
    return this.intern<FloatType>(name, { kind: "float", name, bits: floatWidth(name) });
  }

  /** An opaque pointer. */
  pointer(addressSpace = 0): PointerType {
    let type = this.opaquePointers.get(addressSpace);
    if (!type) {
      type = this.create<PointerType>({ kind: "pointer", addressSpace, pointee: undefined });
      this.opaquePointers.set(addressSpace, type);
    }
    return type;
  }

  /** A pointer that carries its pointee if the dialect has typed pointers, and otherwise an opaque one. */
  pointerTo(pointee: Type, addressSpace = 0): PointerType {
    if (!this.typedPointers) return this.pointer(addressSpace);
    return this.intern<PointerType>(`*${pointee.id},${addressSpace}`, {
      kind: "pointer",
      addressSpace,
      pointee,
    });
  }

  vector(element: Type, length: number, scalable = false): VectorType {
    const key = `<${element.id}${scalable ? "s" : "x"}${length}`;
    return this.intern<VectorType>(key, { kind: "vector", element, length, scalable });
  }

  array(element: Type, length: number | bigint): ArrayType {
    let byLength = this.arrays.get(element);
    if (!byLength) this.arrays.set(element, (byLength = new Map()));
    const exactLength = Number.isSafeInteger(Number(length)) ? Number(length) : BigInt(length);
    let type = byLength.get(exactLength);
    if (!type) {
      type = this.create<ArrayType>({ kind: "array", element, length: Number(length), exactLength });
      byLength.set(exactLength, type);
    }
    return type;
  }

  /** A literal struct. */
  struct(fields: readonly Type[], packed = false): StructType {
    const key = `{${packed ? "p" : ""}${idsOf(fields)}`;
    return this.intern<StructType>(key, { kind: "struct", name: undefined, fields, packed, opaque: false });
  }

  /** A new identified struct, opaque if it has no fields yet. A name that is taken gets a suffix. */
  namedStruct(wanted: string, fields?: readonly Type[], packed = false): StructType {
    let name = wanted;
    while (this.namedStructs.has(name)) name = `${wanted}.${this.structSuffix++}`;
    const type = this.create<StructType>({
      kind: "struct",
      name,
      fields: fields ?? [],
      packed,
      opaque: !fields,
    });
    this.identifiedStructCount++;
    if (name) this.namedStructs.set(name, type);
    return type;
  }

  function(result: Type, parameters: readonly Type[], variadic = false): FunctionType {
    const key = `(${result.id}${variadic ? "v" : ":"}${idsOf(parameters)}`;
    return this.intern<FunctionType>(key, { kind: "function", result, parameters, variadic });
  }

  target(name: string, types: readonly Type[], integers: readonly number[]): TargetType {
    const key = `@${idsOf(types)};${integers.join()};${name}`;
    return this.intern<TargetType>(key, { kind: "target", name, types, integers });
  }
}
