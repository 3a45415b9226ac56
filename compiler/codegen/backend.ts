// What a target gives to the `llc` driver, and what the driver gives to each of its passes.
import type { ByteString } from "../../support/bytes.ts";
import type { OptionValues } from "../../support/options.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import type { TargetInfo } from "../targets/target-info.ts";
import type { llcOptions } from "../tools/llc-options.ts";
import type { MachineFunction } from "./mir/function.ts";
import type { Machine } from "./mir/machine.ts";

export type LlcValues = OptionValues<typeof llcOptions>;

/** One run of `llc`. */
export interface Compilation {
  readonly module: Module;
  readonly target: TargetInfo;
  readonly options: LlcValues;
  /** The names of the options that the user wrote. */
  readonly given: ReadonlySet<string>;
  /** 0 to 3. */
  readonly optLevel: number;
  /** Filled by the pass that translates or selects, or by reading MIR. */
  readonly machineFunctions: Map<IrFunction, MachineFunction>;
  /** Writes to the tool's standard error. */
  readonly report: (text: ByteString) => void;
}

interface PassOver<Level extends string, Unit> {
  /** The name in `-run-pass`, `-start-before` and their like. */
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly level: Level;
  /** It only improves the code, so `optnone` functions and `-opt-bisect-limit` leave it out. */
  readonly optional?: boolean;
  run(unit: Unit, compilation: Compilation): unknown;
}

export type CodegenPass =
  | PassOver<"module", Module>
  | PassOver<"function", IrFunction>
  | PassOver<"machine", MachineFunction>;

/** The default export of each target's `backend.ts`. */
export interface Backend {
  /** Every pass from IR to final machine code, in order. */
  pipeline(compilation: Compilation): readonly CodegenPass[] | Promise<readonly CodegenPass[]>;

  /** The description of the machine that a function runs on. Set by a target that reads MIR. */
  readonly machineFor?: (fn: IrFunction) => Machine;
  writeMir?(compilation: Compilation): ByteString | Promise<ByteString>;
  emit(compilation: Compilation): ByteString | Promise<ByteString>;
}

/** A fault in the input that LLVM reports as `LLVM ERROR`. Most of those end as `abort()` does. */
export class FatalError extends Error {
  readonly aborts: boolean;

  constructor(message: ByteString, aborts = true) {
    super(message);
    this.aborts = aborts;
  }
}
