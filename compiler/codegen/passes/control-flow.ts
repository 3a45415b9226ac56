// Adds loops and branches in the middle of a block.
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

/** A loop, put just before an instruction. The caller fills it and then calls `repeatWhile`. */
export class InsertedLoop {
  readonly before: BasicBlock;
  readonly body: BasicBlock;
  readonly after: BasicBlock;
  readonly builder: Builder;
  /** The block that the builder fills, and that goes back to the start. */
  private latch: BasicBlock;

  constructor(point: Instruction, bodyName: string, afterName: string) {
    this.before = point.parent;
    this.after = this.before.splitAt(point, afterName);
    this.body = this.before.splitAt(this.before.terminator, bodyName);
    this.latch = this.body;
    this.builder = new Builder(this.body.terminator);
  }

  /** A value that is carried round the loop. */
  carry(initial: Value, name: string): Phi {
    const phi = this.builder.insert(new Phi(initial.type), name);
    phi.addIncoming(initial, this.before);
    return phi;
  }

  /** What is built from now on goes in a block of this name. */
  leaveIf(condition: Value, name: string): void {
    const tester = this.latch;
    this.latch = tester.splitAt(tester.terminator, name);
    branchOn(tester, condition, this.after, this.latch);
  }

  repeatWhile(condition: Value, updates: readonly (readonly [Phi, Value])[]): void {
    for (const [phi, next] of updates) phi.addIncoming(next, this.latch);
    branchOn(this.latch, condition, this.body, this.after);
  }
}

interface Bypass {
  /** Of the blocks for the other way, for the instruction, and for what follows. */
  readonly names?: readonly [string, string, string];
  test(builder: Builder): Value;
  compute(builder: Builder): Value;
}

/** Gets an instruction's result in another way whenever a test holds. That way's block is the result. */
export function addBypass(instruction: Instruction, bypass: Bypass): BasicBlock {
  const { parent: before } = instruction;
  const [otherName, ownName, afterName] = bypass.names ?? ["", "", ""];
  const after = before.splitAt(instruction.next!, afterName);
  const own = before.splitAt(instruction, ownName);
  const other = before.parent.addBlock(otherName, after);
  const value = bypass.compute(new Builder(other.append(new Branch(after))));
  branchOn(before, bypass.test(new Builder(before.terminator)), other, own);
  const result = after.prepend(new Phi(instruction.type));
  instruction.replaceAllUsesWith(result);
  result.addIncoming(value, other);
  result.addIncoming(instruction, own);
  return other;
}
