// What a row of the pass table is. Rows load at start-up, so they import no pass and nothing of the IR.
import type { ByteString } from "../../support/bytes.ts";
import type { OptionTable, OptionValues } from "../../support/options.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import type { TargetInfo } from "../targets/target-info.ts";

type NoOptions = Record<never, never>;

export interface PassContext<
  Options extends OptionTable = NoOptions,
  Parameters extends OptionTable = NoOptions,
> {
  readonly module: Module;
  readonly target: TargetInfo;
  /** The values of the row's command-line options. */
  readonly options: OptionValues<Options>;
  /** The names of the command-line options that the user wrote. */
  readonly given: ReadonlySet<string>;
  /** The values of the row's parameters, as in `name<flag;no-flag;count=2>`. */
  readonly parameters: OptionValues<Parameters>;
  /** Writes to the tool's standard error. */
  readonly report: (text: ByteString) => void;
}

interface PassRow<Unit, Options extends OptionTable, Parameters extends OptionTable> {
  /** The name in `-passes=`. */
  readonly name: string;
  /** LLVM's name for it in dumps and timings, such as `DCEPass`. */
  readonly title: string;
  readonly summary: string;
  readonly options?: Options;
  readonly parameters?: Parameters;
  /** An option that runs the pass, as clspv-opt's `-SplatArg` does. */
  readonly flag?: string;
  /** The pass runs on `optnone` functions too. */
  readonly required?: boolean;
  /** The pass changes nothing, so there is nothing new to verify after it. */
  readonly readOnly?: boolean;
  /** Imports the pass, which is its module's default export. */
  load(): Promise<{ default(unit: Unit, context: PassContext<Options, Parameters>): unknown }>;
}

export type ModulePass = PassRow<Module, OptionTable, OptionTable> & { readonly level: "module" };
export type FunctionPass = PassRow<IrFunction, OptionTable, OptionTable> & { readonly level: "function" };
export type Pass = ModulePass | FunctionPass;

export function modulePass<
  Options extends OptionTable = NoOptions,
  Parameters extends OptionTable = NoOptions,
>(row: PassRow<Module, Options, Parameters>): Pass {
  return { ...row, level: "module" };
}

/** A pass that runs on each function that has a body. */
export function functionPass<
  Options extends OptionTable = NoOptions,
  Parameters extends OptionTable = NoOptions,
>(row: PassRow<IrFunction, Options, Parameters>): Pass {
  return { ...row, level: "function" };
}

/** Thrown for what the compiler cannot handle. The driver adds the file, the line, the pass and the function. */
export class UnsupportedError extends Error {
  /** Where the cause is in the module's source, or -1. */
  readonly sourceOffset: number;

  constructor(what: ByteString, cause?: { readonly sourceOffset: number }) {
    super(what);
    this.sourceOffset = cause?.sourceOffset ?? -1;
  }
}
