// The instructions of exception handling, apart from `invoke`.
import type { BasicBlock } from "../basic-block.ts";
import type { Constant } from "../constants.ts";
import { InstructionBase } from "../instruction.ts";
import type { Type } from "../types.ts";
import type { Value } from "../value.ts";

export type ExceptionInstruction = LandingPad | Resume | FuncletPad | CatchSwitch | FuncletReturn;

/** Its operands are its clauses: those of array type are filters, and the others catches. */
export class LandingPad extends InstructionBase<"landingpad"> {
  cleanup: boolean;

  constructor(type: Type, cleanup: boolean, clauses: readonly Constant[]) {
    super("landingpad", type, clauses);
    this.cleanup = cleanup;
  }
}

export class Resume extends InstructionBase<"resume"> {
  constructor(exception: Value) {
    super("resume", exception.context.void, [exception]);
  }
}

export class FuncletPad extends InstructionBase<"catchpad" | "cleanuppad"> {
  constructor(kind: FuncletPad["kind"], parentPad: Value, args: readonly Value[]) {
    super(kind, parentPad.context.simple("token"), [...args, parentPad]);
  }

  get parentPad(): Value {
    return this.operand(this.operandCount - 1);
  }

  get args(): Value[] {
    return this.operandsBetween(0, this.operandCount - 1);
  }
}

export class CatchSwitch extends InstructionBase<"catchswitch"> {
  readonly unwindsToCaller: boolean;

  constructor(parentPad: Value, unwindBlock: BasicBlock | undefined, handlers: readonly BasicBlock[]) {
    super("catchswitch", parentPad.context.simple("token"), [
      parentPad,
      ...(unwindBlock ? [unwindBlock] : []),
      ...handlers,
    ]);
    this.unwindsToCaller = !unwindBlock;
  }

  get parentPad(): Value {
    return this.operand(0);
  }

  get unwindBlock(): BasicBlock | undefined {
    return this.unwindsToCaller ? undefined : this.successors[0];
  }

  get handlers(): BasicBlock[] {
    return this.successors.slice(this.unwindsToCaller ? 0 : 1);
  }

  removeHandler(index: number): void {
    this.removeOperand(index + (this.unwindsToCaller ? 1 : 2));
  }
}

/** A `cleanupret` with no target unwinds to the caller. */
export class FuncletReturn extends InstructionBase<"catchret" | "cleanupret"> {
  constructor(kind: FuncletReturn["kind"], pad: Value, target: BasicBlock | undefined) {
    super(kind, pad.context.void, target ? [pad, target] : [pad]);
  }

  get pad(): Value {
    return this.operand(0);
  }

  get target(): BasicBlock | undefined {
    return this.successors.at(0);
  }
}
