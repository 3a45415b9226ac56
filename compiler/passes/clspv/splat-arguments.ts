// SPIR-V has no forms of these built-ins that mix vectors with scalars.
import { setAttributesOfParameter, attributesOfParameter } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { declareFunction } from "../../ir/declarations.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Module } from "../../ir/module.ts";
import { scalarType } from "../../ir/types.ts";
import { attributesSuiting } from "../../verifier/parameter-attributes.ts";
import { splat } from "../editing/splat.ts";
import { builtinOf, mangledName } from "./builtins.ts";

const mixedBuiltins = new Set(["clamp", "mix", "max", "min", "fmax", "fmin"]);

/** The declaration of the same built-in for vectors alone. */
function vectorForm(fn: IrFunction): IrFunction | undefined {
  const builtin = builtinOf(fn);
  const { result, parameters } = fn.valueType;
  const isMixed =
    parameters[0] === result &&
    parameters.at(-1) !== result &&
    parameters.every((type) => type === result || type === scalarType(result));
  if (!builtin || !mixedBuiltins.has(builtin.name) || !isMixed) return undefined;
  const name = mangledName(builtin.name, builtin.firstParameter + "S_".repeat(parameters.length - 1));
  const declaration = declareFunction(
    fn.parent,
    name,
    fn.context.function(
      result,
      parameters.map(() => result),
    ),
  );
  declaration.callingConvention = "spir_func";
  return declaration;
}

function redirect(call: CallInstruction, callee: IrFunction): void {
  const build = new Builder(call);
  call.args.forEach((argument, index) => {
    call.setOperand(index, splat(build, argument, call.type, "arg_splat"));
    setAttributesOfParameter(call, index, attributesSuiting(attributesOfParameter(call, index), call.type));
  });
  call.callee = callee;
  call.functionType = callee.valueType;
  call.callingConvention = callee.callingConvention;
}

export default function splatArguments(module: Module): void {
  for (const fn of module.globals) {
    const callee = fn.kind === "function" && fn.isDeclaration && fn.hasUses ? vectorForm(fn) : undefined;
    if (!callee) continue;
    for (const user of fn.users)
      if (user.kind === "call" && user.calledFunction === fn) redirect(user, callee);
    if (!fn.hasUses) fn.erase();
  }
}
