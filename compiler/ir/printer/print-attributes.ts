import { attributePlaces, floatClasses } from "../attribute-keywords.ts";
import {
  Access,
  allocationKinds,
  Capture,
  memoryAccess,
  memoryLocations,
  type AttributeSet,
  type IntegerRange,
} from "../attributes.ts";
import { quoted } from "./names.ts";
import type { TypePrinter } from "./print-type.ts";

const ranks = new Map([...attributePlaces.keys()].map((key, rank) => [key, rank]));
const accessNames = Object.keys(Access);

/** The first names whose bits are all still there, and then the number of any bits that none has. */
export function flagNames(bits: number, names: Iterable<readonly [string, number]>): string[] {
  const found: string[] = [];
  let rest = bits;
  for (const [name, mask] of names) {
    if (mask === 0 || (rest & mask) !== mask) continue;
    found.push(name);
    rest &= ~mask;
  }
  return rest === 0 ? found : [...found, String(rest >>> 0)];
}

function memoryText(effects: number): string {
  const usual = memoryAccess(effects, "other");
  const parts = memoryLocations
    .filter((location) => memoryAccess(effects, location) !== usual)
    .map((location) => `${location}: ${accessNames[memoryAccess(effects, location)]}`);
  return (usual !== Access.none || parts.length === 0 ? [accessNames[usual], ...parts] : parts).join(", ");
}

const captureNames = (["address", "address_is_null", "provenance", "read_provenance"] as const).map(
  (name) => [name, Capture[name]] as const,
);

function capturesText(captures: number): string {
  const components = (bits: number): string => flagNames(bits, captureNames).join(", ") || "none";
  const [other, returned] = [captures & 15, captures >> 4];
  if (other === returned) return components(other);
  return `${other === 0 ? "" : `${components(other)}, `}ret: ${components(returned)}`;
}

function rangeText({ lower, upper }: IntegerRange): string {
  return `${lower}, ${upper}`;
}

export function attributeText(set: AttributeSet, key: string, types: TypePrinter, inGroup = false): string {
  const value = set.entries.get(key);
  if (value === true || value === undefined) return key;
  if (key.startsWith('"')) return value === "" ? `${key}"` : `${key}"=${quoted(value as string)}`;
  if (typeof value === "object") {
    if ("kind" in value) return `${key}(${types.text(value)})`;
    if ("bits" in value) return `range(i${value.bits} ${rangeText(value)})`;
    const parts = value.map((part) => (typeof part === "number" ? part : `(${rangeText(part)})`));
    return `${key}(${parts.join(key === "initializes" ? ", " : ",")})`;
  }
  switch (key) {
    case "align":
      return `align${inGroup ? "=" : " "}${value}`;
    case "alignstack":
      return inGroup ? `alignstack=${value}` : `alignstack(${value})`;
    case "allockind":
      return `allockind("${allocationKinds.filter((_, bit) => (Number(value) >> bit) & 1).join()}")`;
    case "captures":
      return `captures(${capturesText(Number(value))})`;
    case "memory":
      return `memory(${memoryText(Number(value))})`;
    case "nofpclass":
      return `nofpclass(${flagNames(Number(value), floatClasses).join(" ")})`;
    default:
      return value === "async" ? key : `${key}(${value})`;
  }
}

/** Keywords in their fixed order, and then strings in alphabetical order. */
export function sortedKeys(set: AttributeSet): string[] {
  const rankOf = (key: string): number => ranks.get(key) ?? ranks.size;
  return [...set.entries.keys()].sort((a, b) => rankOf(a) - rankOf(b) || (a < b ? -1 : 1));
}

export function attributeSetText(set: AttributeSet, types: TypePrinter, inGroup = false): string {
  return sortedKeys(set)
    .map((key) => attributeText(set, key, types, inGroup))
    .join(" ");
}
