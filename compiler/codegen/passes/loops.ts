import type { BasicBlock } from "../../ir/basic-block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";

/** Makes a block's unconditional branch a conditional one. */
export function branchOn(
  block: BasicBlock,
  condition: Value,
  whenTrue: BasicBlock,
  whenFalse: BasicBlock,
): void {
  block.terminator.erase();
  block.append(new Branch(condition, whenTrue, whenFalse));
}

/** A loop of one block, put just before an instruction. The caller fills it and then calls `repeatWhile`. */
export class InsertedLoop {
  readonly before: BasicBlock;
  readonly body: BasicBlock;
  readonly after: BasicBlock;
  readonly builder: Builder;

  constructor(point: Instruction, bodyName: string, afterName: string) {
    this.before = point.parent;
    this.after = this.before.splitAt(point, afterName);
    this.body = this.before.splitAt(this.before.terminator, bodyName);
    this.builder = new Builder(this.body.terminator);
  }

  /** A value that is carried round the loop. */
  carry(initial: Value, name: string): Phi {
    const phi = this.builder.insert(new Phi(initial.type), name);
    phi.addIncoming(initial, this.before);
    return phi;
  }

  repeatWhile(condition: Value, updates: readonly (readonly [Phi, Value])[]): void {
    for (const [phi, next] of updates) phi.addIncoming(next, this.body);
    branchOn(this.body, condition, this.body, this.after);
  }
}
