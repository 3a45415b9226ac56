// The text that declares a function: linkage, result, name, parameters and directives.
import { FatalError, type Compilation } from "../../../codegen/backend.ts";
import type { Argument, IrFunction } from "../../../ir/function.ts";
import type { GlobalValue } from "../../../ir/globals.ts";
import { nextPowerOfTwo } from "../../../ir/sizes.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { imageKindOf } from "../annotations.ts";
import {
  declareParameter,
  isKernel,
  parameterName,
  signatureOf,
  type Parameter,
} from "../calls/parameters.ts";
import { Space, spaceNames, subtargetOf, type Subtarget } from "../subtarget.ts";

function linkageDirective(global: GlobalValue): string {
  if (global.linkage === "external") return global.isDeclaration ? ".extern " : ".visible ";
  if (global.linkage === "appending")
    throw new UnsupportedError(`the appending linkage of @${global.name}`, global);
  return global.hasLocalLinkage ? "" : ".weak ";
}

/** The driver fills a kernel's parameters, so they have their own sizes, and say where pointers point. */
function declareKernelParameter(parameter: Parameter, argument: Argument, { isOpenCl }: Subtarget): string {
  const { type, attributes } = parameter;
  const name = parameterName(argument.parent, argument.index);
  const image = imageKindOf(argument);
  if (image) return `.param ${isOpenCl ? "" : ".u64 .ptr "}.${image} ${name}`;
  if (parameter.isArray) return declareParameter(parameter, name);
  const bits = argument.parent.parent.dataLayout.sizeInBits(type);
  if (type.kind !== "pointer")
    return `.param .${type.kind === "float" ? "f" : "u"}${Math.max(8, nextPowerOfTwo(bits))} ${name}`;
  const space = type.addressSpace <= Space.local ? spaceNames[type.addressSpace] : undefined;
  return `.param .u${bits} .ptr${space ? ` .${space}` : ""} .align ${attributes.get("align") ?? 1} ${name}`;
}

function launchBounds(fn: IrFunction, { sm }: Subtarget): string[] {
  const { attributes } = fn;
  const directive = (attribute: string, name = attribute): string[] => {
    const value = attributes.getString(`nvvm.${attribute}`);
    if (!value) return [];
    const numbers = value.split(",").map(Number);
    if (numbers.length > 3 || !numbers.every((number) => Number.isInteger(number) && number >= 0))
      throw new UnsupportedError(`"nvvm.${attribute}" with the value "${value}"`, fn);
    return [`.${name} ${numbers.join(", ")}`];
  };
  const bounds = [
    ...directive("reqntid"),
    ...directive("maxntid"),
    ...directive("minctasm", "minnctapersm"),
    ...directive("maxnreg"),
  ];
  if (sm < 90) return bounds;
  const cluster = attributes.getString("nvvm.cluster_dim");
  if (cluster)
    bounds.push(
      ".explicitcluster",
      ...(Number.parseInt(cluster) === 0 ? [] : directive("cluster_dim", "reqnctapercluster")),
    );
  return [...bounds, ...directive("maxclusterrank")];
}

/** A definition's header, or with `declared` a declaration under that name, which may be an alias's. */
export function functionHeader(fn: IrFunction, compilation: Compilation, declared?: string): string {
  const subtarget = subtargetOf(compilation);
  const { result, parameters } = signatureOf(fn, compilation.options);
  if (!declared && parameters.some(({ size }) => size === 0))
    throw new FatalError("Empty parameter types are not supported");
  if (result?.size === 0) throw new UnsupportedError("a result of no size", fn);
  const kernel = isKernel(fn);
  if (kernel && result) throw new UnsupportedError("a kernel that returns a value", fn);
  const list = parameters.map(
    (parameter, index) =>
      `\t${kernel ? declareKernelParameter(parameter, fn.args[index], subtarget) : declareParameter(parameter, parameterName(fn, index))}`,
  );
  const head = `${subtarget.isOpenCl && !fn.isDeclaration ? "" : linkageDirective(fn)}${kernel ? ".entry " : ".func "}${result ? ` (${declareParameter(result, "func_retval0")}) ` : ""}`;
  const neverReturns = !kernel && !result && fn.attributes.has("noreturn") && subtarget.has(30, 64);
  const signature = list.length === 0 ? "()" : `(\n${list.join(",\n")}\n)`;
  if (declared) return `${head}${declared}\n${signature}\n${neverReturns ? ".noreturn" : ""};`;
  return [
    `${head}${fn.name}${signature}`,
    ...(kernel ? launchBounds(fn, subtarget) : neverReturns ? [".noreturn"] : []),
  ].join("\n");
}
