import { AttributeSet, attributesOfParameter, type Attributed } from "../ir/attributes.ts";
import { isUndefOrPoison } from "../ir/constants.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { Type } from "../ir/types.ts";
import { check } from "./violation.ts";

const abiAttributes = [
  "sret",
  "byval",
  "inalloca",
  "inreg",
  "alignstack",
  "swiftself",
  "swiftasync",
  "swifterror",
  "preallocated",
  "byref",
];

/** The attributes that change how an argument is passed. */
function passingOf(holder: Attributed, index: number): AttributeSet {
  const set = attributesOfParameter(holder, index);
  const keys = set.has("byval") || set.has("byref") ? [...abiAttributes, "align"] : abiAttributes;
  return new AttributeSet(new Map([...set.entries].filter(([key]) => keys.includes(key))));
}

function areCongruent(a: Type, b: Type): boolean {
  return a === b || (a.kind === "pointer" && b.kind === "pointer" && a.addressSpace === b.addressSpace);
}

function checkReturnFollows(call: CallInstruction): void {
  let result: Instruction = call;
  if (call.next?.kind === "bitcast") {
    check(call.next.value === call, "bitcast following musttail call must use the call", call.next);
    result = call.next;
  }
  const { next } = result;
  check(next?.kind === "ret", "musttail call must precede a ret with an optional bitcast", call);
  check(
    !next.value || next.value === result || isUndefOrPoison(next.value),
    "musttail call result must be returned",
    next,
  );
}

/** These conventions let the two signatures differ. */
function checkTailConvention(call: CallInstruction): void {
  const { callingConvention } = call;
  for (const [role, holder] of [
    ["caller", call.function],
    ["callee", call],
  ] as const) {
    for (const set of holder.parameterAttributes) {
      for (const key of ["inalloca", "inreg", "swifterror", "preallocated", "byref"])
        check(!set.has(key), `${key} attribute not allowed in ${callingConvention} musttail ${role}`);
    }
  }
  check(!call.functionType.variadic, `cannot guarantee ${callingConvention} tail call for varargs function`);
}

export function checkMustTail(call: CallInstruction): void {
  const caller = call.function;
  const [outer, inner] = [caller.valueType, call.functionType];
  const mismatched = (what: string): string => `cannot guarantee tail call due to mismatched ${what}`;
  check(call.callee.kind !== "asm", "cannot use musttail call with inline asm", call);
  check(outer.variadic === inner.variadic, mismatched("varargs"), call);
  check(areCongruent(outer.result, inner.result), mismatched("return types"), call);
  check(caller.callingConvention === call.callingConvention, mismatched("calling conv"), call);
  checkReturnFollows(call);
  if (call.callingConvention.endsWith("tailcc")) return checkTailConvention(call);
  if (!call.intrinsic) {
    check(outer.parameters.length === inner.parameters.length, mismatched("parameter counts"), call);
    check(
      outer.parameters.every((type, index) => areCongruent(type, inner.parameters[index])),
      mismatched("parameter types"),
      call,
    );
  }
  for (const { index } of caller.args)
    check(
      passingOf(caller, index).equals(passingOf(call, index)),
      mismatched("ABI impacting function attributes"),
      call,
      call.args[index],
    );
}
