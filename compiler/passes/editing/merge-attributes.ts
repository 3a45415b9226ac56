// The attributes for one call that stands for two.
import { greater, lesser } from "../../analysis/values/integers.ts";
import {
  attributesOfParameter,
  AttributeSet,
  type Attributed,
  type AttributeValue,
  type AttributeValues,
} from "../../ir/attributes.ts";

/** Promises, which may be left out. Any other attribute changes what the call means. */
const promises = new Set(
  (
    "align allocalign allocptr captures cold dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null hot inlinehint " +
    "memory mustprogress noalias nocallback nocreateundeforpoison nodivergencesource nofpclass nofree nonnull norecurse noreturn " +
    "nosync noundef nounwind range readnone readonly returned speculatable willreturn writable writeonly"
  ).split(" "),
);

function wider(
  a: AttributeValues["range"],
  b: AttributeValues["range"],
): AttributeValues["range"] | undefined {
  if (a.lower >= a.upper || b.lower >= b.upper)
    return a.lower === b.lower && a.upper === b.upper ? a : undefined;
  return {
    bits: a.bits,
    lower: lesser(a.lower, b.lower),
    upper: greater(a.upper, b.upper),
  };
}

function weakerPromise(key: string, a: AttributeValue, b: AttributeValue): AttributeValue | undefined {
  if (key === "range") return wider(a as AttributeValues["range"], b as AttributeValues["range"]);
  if (key === "memory" || key === "captures") return Number(a) | Number(b);
  if (key === "nofpclass") return Number(a) & Number(b) || undefined;
  return a < b ? a : b;
}

function commonSet(a: AttributeSet, b: AttributeSet): AttributeSet | undefined {
  if (a === b) return a;
  // The alignment of an argument that is passed by value is part of the calling convention.
  const optional = [...promises].filter((key) => key !== "align" || !a.has("byval"));
  const essential = a.without(...optional);
  if (!essential.equals(b.without(...optional))) return undefined;
  const common = new Map(essential.entries);
  for (const [key, own] of a.entries) {
    const other = b.entries.get(key);
    const value = other !== undefined && promises.has(key) ? weakerPromise(key, own, other) : undefined;
    if (value !== undefined) common.set(key, value);
  }
  return new AttributeSet(common);
}

/** What holds of both calls. Undefined if they differ in more than what they promise. */
export function commonAttributes(a: Attributed, b: Attributed): Attributed | undefined {
  const length = Math.max(a.parameterAttributes.length, b.parameterAttributes.length);
  const parameters = Array.from({ length }, (_, index) =>
    commonSet(attributesOfParameter(a, index), attributesOfParameter(b, index)),
  );
  const attributes = commonSet(a.attributes, b.attributes);
  const returnAttributes = commonSet(a.returnAttributes, b.returnAttributes);
  const isComplete = attributes && returnAttributes && parameters.every((set) => set !== undefined);
  return isComplete ? { attributes, returnAttributes, parameterAttributes: parameters } : undefined;
}
