// The attributes of one parameter or result, and the types that they suit.
import { isPowerOfTwo } from "../analysis/values/integers.ts";
import type { AttributeSet } from "../ir/attributes.ts";
import { words } from "../ir/table-file.ts";
import { allowsFastMath, isMisplaced, isSized, scalarBits, scalarType, type Type } from "../ir/types.ts";
import { attributeText, sortedKeys } from "../ir/printer/print-attributes.ts";
import type { Value } from "../ir/value.ts";
import type { Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

const inMemoryAttributes = ["byval", "byref", "inalloca", "preallocated"] as const;

const pointerAttributes = new Set<string>([
  ...inMemoryAttributes,
  ...words(
    "allocptr captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null elementtype",
  ),
  ...words("initializes nest noalias nocapture nonnull readnone readonly sret swifterror writable"),
]);

/** Whether a value of the type may have the attribute. */
function suitsType(set: AttributeSet, key: string, type: Type): boolean {
  switch (key) {
    case "allocalign":
    case "signext":
    case "zeroext":
      return type.kind === "integer";
    case "range":
      return scalarType(type).kind === "integer" && scalarBits(type) === set.get("range")?.bits;
    case "align":
      return scalarType(type).kind === "pointer";
    case "nofpclass":
      return allowsFastMath(type);
    case "noundef":
      return type.kind !== "void";
    default:
      return type.kind === "pointer" || !pointerAttributes.has(key);
  }
}

/** The set without what a value of the type may not have. */
export function attributesSuiting(set: AttributeSet, type: Type): AttributeSet {
  return set.isEmpty
    ? set
    : set.without(...[...set.entries.keys()].filter((key) => !suitsType(set, key, type)));
}

const incompatiblePairs = [
  ["inalloca", "readonly"],
  ["sret", "returned"],
  ["zeroext", "signext"],
  ["readnone", "readonly"],
  ["readnone", "writeonly"],
  ["readonly", "writeonly"],
];

export function checkNotBoth(set: AttributeSet, [first, second]: readonly string[], holder: Value): void {
  if (set.has(first) && set.has(second))
    fail(`Attributes '${first} and ${second}' are incompatible!`, holder);
}

function checkCombination(set: AttributeSet, holder: Value): void {
  check(isPowerOfTwo(BigInt(set.get("align") ?? 1)), "Invalid alignment argument", holder);
  if (set.has("immarg")) {
    check(
      set.without("range").entries.size === 1,
      "Attribute 'immarg' is incompatible with other attributes except the 'range' attribute",
      holder,
    );
  }
  const ways =
    [...inMemoryAttributes, "nest"].filter((key) => set.has(key)).length +
    Number(set.has("sret") || set.has("inreg"));
  check(
    ways <= 1,
    "Attributes 'byval', 'inalloca', 'preallocated', 'inreg', 'nest', 'byref', and 'sret' are incompatible!",
    holder,
  );
  for (const pair of incompatiblePairs) checkNotBoth(set, pair, holder);
  for (const key of ["readnone", "readonly"]) {
    if (set.has("writable") && set.has(key)) fail(`Attributes writable and ${key} are incompatible!`, holder);
  }
}

function checkPassedInMemory(verifier: Verifier, set: AttributeSet, holder: Value): void {
  for (const key of inMemoryAttributes) {
    const type = set.get(key);
    if (type === undefined || type === true) continue;
    check(isSized(type), `Attribute '${key}' does not support unsized types!`, holder);
    check(
      key !== "byval" || !isMisplaced(type, "local"),
      "'byval' argument has illegal target extension type",
      holder,
    );
    check(
      verifier.module.dataLayout.allocSize(type) < 2 ** 32,
      `huge '${key}' arguments are unsupported`,
      holder,
    );
  }
}

export function checkParameterAttributes(
  verifier: Verifier,
  set: AttributeSet,
  type: Type,
  holder: Value,
): void {
  if (verifier.isNewTo(checkCombination, set) || verifier.isBroken) {
    checkCombination(set, holder);
    checkPassedInMemory(verifier, set, holder);
  }
  for (const key of set.entries.keys()) {
    if (suitsType(set, key, type)) continue;
    const first = sortedKeys(set).find((other) => !suitsType(set, other, type)) ?? key;
    fail(
      `Attribute '${attributeText(set, first, verifier.printer.types)}' applied to incompatible type!`,
      holder,
    );
  }
}
