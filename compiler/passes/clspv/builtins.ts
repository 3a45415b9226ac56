import type { IrFunction } from "../../ir/function.ts";

export interface Builtin {
  /** Such as `clamp`. */
  readonly name: string;
  /** The first parameter's type as it is mangled, such as `Dv4_i`. */
  readonly firstParameter: string;
  readonly isSignedInteger: boolean;
}

/** The OpenCL function that a declaration's mangled name stands for, if it starts with a number or a vector. */
export function builtinOf(fn: IrFunction | undefined): Builtin | undefined {
  const [, length, rest] = /^_Z(\d+)(.*)$/.exec(fn?.name ?? "") ?? [];
  const parameter = rest && /^(?:Dv\d+_)?(Dh|[acshtijlmfd])/.exec(rest.slice(Number(length)));
  if (!parameter) return undefined;
  return {
    name: rest.slice(0, Number(length)),
    firstParameter: parameter[0],
    isSignedInteger: "acsil".includes(parameter[1]),
  };
}

export function mangledName(name: string, parameters = ""): string {
  return `_Z${name.length}${name}${parameters}`;
}
