import type { Type } from "./types.ts";

/** Half-open and signed, as written. */
export interface IntegerRange {
  readonly lower: bigint;
  readonly upper: bigint;
}

/** The attributes that have a value. Any other keyword's value is `true`. */
export interface AttributeValues {
  align: number;
  alignstack: number;
  /** A set of `allocationKinds`. */
  allockind: number;
  allocsize: readonly number[];
  byref: Type;
  /** It has no type in the typed-pointer dialect. */
  byval: Type | true;
  /** `Capture` bits. Those for capture by the return value are shifted left by 4. */
  captures: number;
  dereferenceable: bigint;
  dereferenceable_or_null: bigint;
  elementtype: Type;
  inalloca: Type | true;
  initializes: readonly IntegerRange[];
  /** Read it with `memoryAccess`. */
  memory: number;
  /** The classes that `llvm.is.fpclass` tests for. */
  nofpclass: number;
  preallocated: Type;
  range: IntegerRange & { readonly bits: number };
  sret: Type | true;
  uwtable: "sync" | "async";
  vscale_range: readonly number[];
}

export type AttributeValue = Exclude<AttributeValues[keyof AttributeValues], string> | string | true;

/**
 * An immutable set of attributes, for a function, a result or a parameter. A keyword is its own key. The key
 * of a string attribute is its name after one `"`.
 */
export class AttributeSet {
  static readonly empty: AttributeSet = new AttributeSet(new Map());

  readonly entries: ReadonlyMap<string, AttributeValue>;

  constructor(entries: ReadonlyMap<string, AttributeValue>) {
    this.entries = entries;
  }

  /** Where several have an attribute, the last one's value wins. */
  static union(sets: readonly AttributeSet[]): AttributeSet {
    const filled = sets.filter((set) => !set.isEmpty);
    if (filled.length < 2) return filled[0] ?? AttributeSet.empty;
    return new AttributeSet(new Map(filled.flatMap((set) => [...set.entries])));
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  get<Key extends keyof AttributeValues>(key: Key): AttributeValues[Key] | undefined {
    return this.entries.get(key) as AttributeValues[Key] | undefined;
  }

  /** The value of `"name"="value"`. It is empty for a bare `"name"`. */
  getString(name: string): string | undefined {
    return this.entries.get(`"${name}`) as string | undefined;
  }

  with(key: string, value: AttributeValue = true): AttributeSet {
    return new AttributeSet(new Map(this.entries).set(key, value));
  }

  withString(name: string, value = ""): AttributeSet {
    return this.with(`"${name}`, value);
  }

  without(...keys: string[]): AttributeSet {
    if (!keys.some((key) => this.has(key))) return this;
    return new AttributeSet(new Map([...this.entries].filter(([key]) => !keys.includes(key))));
  }

  /** Where both have an attribute, the other's value wins. */
  merge(other: AttributeSet): AttributeSet {
    if (this.isEmpty) return other;
    return other.isEmpty ? this : AttributeSet.union([this, other]);
  }

  equals(other: AttributeSet): boolean {
    if (this === other) return true;
    if (this.entries.size !== other.entries.size) return false;
    return [...this.entries].every(([key, value]) => isSameValue(value, other.entries.get(key)));
  }
}

function isSameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || "context" in a) return false;
  const [left, right] = [Object.values(a), Object.values(b)];
  return left.length === right.length && left.every((part, index) => isSameValue(part, right[index]));
}

/** What a function or a call has. `parameterAttributes` may be shorter than the list of parameters. */
export interface Attributed {
  attributes: AttributeSet;
  returnAttributes: AttributeSet;
  parameterAttributes: readonly AttributeSet[];
}

export function attributesOfParameter(holder: Attributed, index: number): AttributeSet {
  return holder.parameterAttributes[index] ?? AttributeSet.empty;
}

export function setAttributesOfParameter(holder: Attributed, index: number, attributes: AttributeSet): void {
  const length = Math.max(holder.parameterAttributes.length, index + 1);
  holder.parameterAttributes = Array.from({ length }, (_, at) =>
    at === index ? attributes : attributesOfParameter(holder, at),
  );
}

export const Access = { none: 0, read: 1, write: 2, readwrite: 3 } as const;

/** The `memory` attribute holds two `Access` bits for each, in this order. */
export const memoryLocations = [
  "argmem",
  "inaccessiblemem",
  "errnomem",
  "other",
  "target_mem0",
  "target_mem1",
] as const;

type MemoryLocation = (typeof memoryLocations)[number];

/** The value of a `memory` attribute with this access to the given locations, by default all. */
export function memoryEffects(
  access: number,
  locations: readonly MemoryLocation[] = memoryLocations,
): number {
  return locations.reduce(
    (effects, location) => effects | (access << (2 * memoryLocations.indexOf(location))),
    0,
  );
}

/** The `Access` to one location, or to any. */
export function memoryAccess(effects: number, location?: MemoryLocation): number {
  if (location) return (effects >> (2 * memoryLocations.indexOf(location))) & 3;
  return (effects & 0x555 ? Access.read : 0) | (effects & 0xaaa ? Access.write : 0);
}

export const Capture = {
  none: 0,
  address_is_null: 1,
  address: 3,
  read_provenance: 4,
  provenance: 12,
} as const;

export const allocationKinds = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"] as const;
