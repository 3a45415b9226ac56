// The attributes of a function or a call, taken together.
import { isPowerOfTwo } from "../analysis/values/integers.ts";
import { Access, allocationKinds, memoryAccess, type AttributeSet } from "../ir/attributes.ts";
import { isValidCast } from "../ir/casts.ts";
import type { IrFunction } from "../ir/function.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { FunctionType, Type } from "../ir/types.ts";
import { hasIntrinsicName } from "./intrinsics/identify.ts";
import { checkNotBoth, checkParameterAttributes } from "./parameter-attributes.ts";
import { checkStringAttributes } from "./string-attributes.ts";
import type { Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

type Holder = IrFunction | CallInstruction;

/** The attributes that only one parameter may have. */
const singularAttributes = new Map([
  ["nest", "More than one parameter has attribute nest!"],
  ["returned", "More than one parameter has attribute returned!"],
  ...["sret", "swiftself", "swiftasync", "swifterror"].map(
    (key) => [key, `Cannot have multiple '${key}' parameters!`] as const,
  ),
]);

const incompatiblePairs = [
  ["optsize", "optnone"],
  ["minsize", "optnone"],
  ["optdebug", "optnone"],
  ["sanitize_realtime", "sanitize_realtime_blocking"],
  ["optsize", "optdebug"],
  ["minsize", "optdebug"],
];

function isLosslessCast(from: Type, to: Type): boolean {
  return (
    from === to ||
    (from.kind === to.kind &&
      from.kind !== "integer" &&
      from.kind !== "float" &&
      isValidCast("bitcast", from, to))
  );
}

/** What one attribute asks of its parameter's position, and of the other parameters. */
function checkParameterRole(
  holder: Holder,
  type: FunctionType,
  index: number,
  key: string,
  parameter: Type,
): void {
  const repeated = singularAttributes.get(key);
  if (repeated)
    check(holder.parameterAttributes.findIndex((set) => set.has(key)) === index, repeated, holder);
  const callee = holder.kind === "function" ? holder : holder.callee;
  const isVariadic = index >= type.parameters.length;
  switch (key) {
    case "immarg":
      return check(hasIntrinsicName(callee), "immarg attribute only applies to intrinsics", holder);
    case "elementtype":
      return check(
        hasIntrinsicName(callee) || callee.kind === "asm",
        "Attribute 'elementtype' can only be applied to intrinsics and inline asm.",
        holder,
      );
    case "returned":
      return check(
        isLosslessCast(parameter, type.result),
        "Incompatible argument and return types for 'returned' attribute",
        holder,
      );
    case "sret":
      if (!isVariadic)
        return check(index < 2, "Attribute 'sret' is not on first or second parameter!", holder);
      return check(
        hasIntrinsicName(callee),
        "Attribute 'sret' cannot be used for vararg call arguments!",
        holder,
      );
    case "inalloca":
      if (!isVariadic)
        return check(index === type.parameters.length - 1, "inalloca isn't on the last parameter!", holder);
      return check(
        index === holder.parameterAttributes.length - 1,
        "inalloca isn't on the last argument!",
        holder,
      );
    case "writable": {
      const access = memoryAccess(holder.attributes.get("memory") ?? -1, "argmem");
      return check(
        access & Access.write,
        "Attribute writable and memory without argmem: write are incompatible!",
        holder,
      );
    }
  }
}

function checkAllocationKind(bits: number): void {
  const count = (...kinds: (typeof allocationKinds)[number][]): number =>
    kinds.filter((kind) => bits & (1 << allocationKinds.indexOf(kind))).length;
  check(
    count("alloc", "realloc", "free") === 1,
    "'allockind()' requires exactly one of alloc, realloc, and free",
  );
  check(
    !count("free") || !count("uninitialized", "zeroed", "aligned"),
    `'allockind("free")' doesn't allow uninitialized, zeroed, or aligned modifiers.`,
  );
  check(count("zeroed", "uninitialized") < 2, "'allockind()' can't be both zeroed and uninitialized");
}

function checkVscaleRange([min, max]: readonly number[], holder: Holder): void {
  check(min > 0, "'vscale_range' minimum must be greater than 0", holder);
  check(isPowerOfTwo(BigInt(min)), "'vscale_range' minimum must be power-of-two value", holder);
  check(max === 0 || min <= max, "'vscale_range' minimum cannot be greater than maximum", holder);
  check(max === 0 || isPowerOfTwo(BigInt(max)), "'vscale_range' maximum must be power-of-two value", holder);
}

function checkFunctionSet(verifier: Verifier, set: AttributeSet, holder: Holder): void {
  checkNotBoth(set, ["noinline", "alwaysinline"], holder);
  check(!set.has("optnone") || set.has("noinline"), "Attribute 'optnone' requires 'noinline'!", holder);
  for (const pair of incompatiblePairs) checkNotBoth(set, pair, holder);
  const [kind, vscale] = [set.get("allockind"), set.get("vscale_range")];
  if (kind !== undefined) verifier.run(checkAllocationKind, kind);
  if (vscale) verifier.run(checkVscaleRange, vscale, holder);
}

function checkFunctionAttributes(verifier: Verifier, holder: Holder, type: FunctionType): void {
  const { attributes } = holder;
  if (verifier.isNewTo(checkFunctionSet, attributes) || verifier.isBroken)
    checkFunctionSet(verifier, attributes, holder);
  if (holder.kind === "function" && attributes.has("jumptable"))
    check(holder.unnamedAddress === "unnamed_addr", "Attribute 'jumptable' requires 'unnamed_addr'", holder);
  attributes.get("allocsize")?.forEach((index, position) => {
    const what = `'allocsize' ${position === 0 ? "element size" : "number of elements"} argument`;
    if (index >= type.parameters.length) fail(`${what} is out of bounds`, holder);
    if (type.parameters[index].kind !== "integer") fail(`${what} must refer to an integer parameter`, holder);
  });
  // A function's own has become its alignment.
  if (attributes.has("align"))
    fail(`Attribute 'align ${attributes.get("align")}' does not apply to functions!`, holder);
  checkStringAttributes(verifier, holder, type);
}

export function checkAttributes(verifier: Verifier, holder: Holder, type: FunctionType): void {
  const { attributes, returnAttributes, parameterAttributes } = holder;
  if (!returnAttributes.isEmpty)
    verifier.run(checkParameterAttributes, verifier, returnAttributes, type.result, holder);
  const count = holder.kind === "function" ? type.parameters.length : holder.argumentCount;
  for (let index = 0; index < parameterAttributes.length; index++) {
    const set = parameterAttributes[index];
    if (set.isEmpty) continue;
    check(index < count, "Attribute after last parameter!", holder);
    const parameter = type.parameters[index] ?? holder.operand(index).type;
    verifier.run(checkParameterAttributes, verifier, set, parameter, holder);
    for (const key of set.entries.keys()) checkParameterRole(holder, type, index, key, parameter);
  }
  if (!attributes.isEmpty) checkFunctionAttributes(verifier, holder, type);
}
