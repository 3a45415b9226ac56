import type { FunctionType } from "./types.ts";
import { ValueBase } from "./value.ts";

/** In the order in which they are written. */
export const assemblyOptions = ["sideeffect", "alignstack", "inteldialect", "unwind"] as const;

type AssemblyOption = (typeof assemblyOptions)[number];

/** The callee of a call to inline assembly. */
export class InlineAssembly extends ValueBase {
  readonly kind = "asm";
  readonly functionType: FunctionType;
  readonly text: string;
  readonly constraints: string;
  readonly options: readonly AssemblyOption[];

  constructor(
    type: FunctionType,
    text: string,
    constraints: string,
    options: readonly AssemblyOption[] = [],
  ) {
    super("other", type.context.pointerTo(type));
    this.functionType = type;
    this.text = text;
    this.constraints = constraints;
    this.options = options;
  }
}
