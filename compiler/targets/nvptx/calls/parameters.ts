// PTX's calling convention: each argument and the result is a variable in the `.param` space.
import type { LlcValues } from "../../../codegen/backend.ts";
import { attributesOfParameter, type AttributeSet } from "../../../ir/attributes.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { CallInstruction } from "../../../ir/instructions/calls.ts";
import { isAggregate, type Type } from "../../../ir/types.ts";
import type { Use } from "../../../ir/value.ts";

export interface Parameter {
  /** For `byval`, the type that the pointer points to. */
  readonly type: Type;
  readonly isByValue: boolean;
  /** Whether it is declared as an array of bytes, and not as a scalar. */
  readonly isArray: boolean;
  readonly size: number;
  readonly align: number;
  readonly attributes: AttributeSet;
}

export interface Signature {
  readonly result: Parameter | undefined;
  readonly parameters: readonly Parameter[];
}

export const isKernel = (fn: IrFunction): boolean => fn.callingConvention === "ptx_kernel";
export const parameterName = (fn: IrFunction, index: number): string => `${fn.name}_param_${index}`;

const maxAlign = 128;
const onlyCalled = new WeakMap<IrFunction, boolean>();

/** Only the module's own calls reach such a function, so its parameters may be aligned for wide accesses. */
function isOnlyCalled(fn: IrFunction): boolean {
  const isCall = ({ user, index }: Use): boolean =>
    user.kind === "call" && index === user.operandCount - 1 && user.calledFunction === fn;
  if (!onlyCalled.has(fn)) onlyCalled.set(fn, fn.hasLocalLinkage && !isKernel(fn) && fn.uses.every(isCall));
  return onlyCalled.get(fn)!;
}

/** Each lane of a vector of narrow integers takes a byte or more of its own. */
function sizeOf(type: Type, layout: DataLayout): number {
  const size = layout.allocSize(type);
  return type.kind === "vector" ? Math.max(size, type.length * layout.allocSize(type.element)) : size;
}

function describe(
  declared: Type,
  attributes: AttributeSet,
  callee: IrFunction | undefined,
  layout: DataLayout,
  options: LlcValues,
): Parameter {
  const pointee = attributes.get("byval");
  const isByValue = typeof pointee === "object";
  const type = isByValue ? pointee : declared;
  const natural = Math.max(
    Math.min(layout.abiAlignment(type), maxAlign),
    callee && isOnlyCalled(callee) ? 16 : 1,
  );
  const isForced = options["nvptx-force-min-byval-param-align"] && !(callee && isKernel(callee));
  const align =
    attributes.get("alignstack") ??
    (isByValue ? Math.max(natural, attributes.get("align") ?? 1, isForced ? 4 : 1) : natural);
  const bits = layout.sizeInBits(type);
  const isArray =
    isByValue ||
    isAggregate(type) ||
    type.kind === "vector" ||
    bits > 64 ||
    (type.kind === "float" && bits === 16);
  return {
    type,
    isByValue,
    isArray,
    size: isArray ? sizeOf(type, layout) : bits > 32 ? 8 : 4,
    align,
    attributes,
  };
}

export function signatureOf(fn: IrFunction, options: LlcValues): Signature {
  const { dataLayout } = fn.parent;
  const result =
    fn.returnType.kind === "void"
      ? undefined
      : describe(fn.returnType, fn.returnAttributes, fn, dataLayout, options);
  return {
    result,
    parameters: fn.args.map(({ type }, index) =>
      describe(type, attributesOfParameter(fn, index), fn, dataLayout, options),
    ),
  };
}

export function signatureOfCall(call: CallInstruction, options: LlcValues): Signature {
  const { dataLayout } = call.module;
  const callee = call.calledFunction;
  const result =
    call.type.kind === "void"
      ? undefined
      : describe(call.type, call.attributesOfResult(), callee, dataLayout, options);
  return {
    result,
    parameters: call.args.map(({ type }, index) =>
      describe(type, call.attributesOfArgument(index), callee, dataLayout, options),
    ),
  };
}

export function declareParameter({ isArray, size, align }: Parameter, name: string): string {
  return isArray ? `.param .align ${align} .b8 ${name}[${size}]` : `.param .b${8 * size} ${name}`;
}
