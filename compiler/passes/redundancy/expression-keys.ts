// A key is the same for two instructions that compute the same value, however each is written.
import { numberIn } from "../../analysis/collections.ts";
import { accessOf } from "../../analysis/effects.ts";
import { constrainedPrefix, environmentOf } from "../../analysis/folding/constrained.ts";
import { constantOffsetOf } from "../../analysis/pointers.ts";
import { pattern } from "../../analysis/values/pattern.ts";
import { hasPoisonAnnotations } from "../../analysis/values/poison.ts";
import { extremeChosenBy } from "../../analysis/values/select-idioms.ts";
import { isCommutative, operatorOf } from "../../analysis/values/term.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Select } from "../../ir/instructions/operations.ts";
import { inverseFloatPredicate, inverseIntegerPredicate, swappedPredicate } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";
import { identityOf } from "../editing/merge-instructions.ts";
import { relocatedPointer } from "../instsimplify/rules/calls.ts";

const constrainedArithmetic = /\.(f(add|sub|mul|div|rem)|fpto[su]i|[su]itofp|fcmps?)$/;

function isPureCall(call: CallInstruction): boolean {
  if (call.intrinsic?.startsWith(constrainedPrefix) && constrainedArithmetic.test(call.intrinsic)) {
    const { rounding, exceptions } = environmentOf(call.args);
    return rounding !== undefined && exceptions !== "strict";
  }
  // A coroutine may resume on another thread, where a call can give another answer.
  return accessOf(call) === 0 && !call.function.attributes.has("presplitcoroutine");
}

/** Whether its result depends on its operands alone. */
export function isPureExpression(instruction: Instruction): boolean {
  const { kind } = instruction;
  if (kind === "call") return isPureCall(instruction);
  return (
    kind !== "phi" &&
    kind !== "alloca" &&
    !instruction.isTerminator &&
    !instruction.isExceptionPad &&
    accessOf(instruction) === 0
  );
}

const inverted = pattern("xor(x, allones)");

export class ExpressionKeys {
  private readonly numbers = new Map<unknown, number>();

  of(instruction: Instruction): string {
    const operands = instruction.operandUses.map(({ value }) => this.number(value));
    const head = `${instruction.kind} ${instruction.type.id}`;
    switch (instruction.kind) {
      case "icmp":
      case "fcmp": {
        const { predicate } = instruction;
        const swaps =
          operands[0] === operands[1] ? swappedPredicate(predicate) < predicate : operands[0] > operands[1];
        return `${head} ${swaps ? swappedPredicate(predicate) : predicate} ${(swaps ? operands.reverse() : operands).join()}`;
      }
      case "select":
        return this.ofSelect(instruction);
      case "getelementptr": {
        const offset = constantOffsetOf(instruction, instruction.module.dataLayout);
        return offset === undefined
          ? `${head} ${instruction.sourceType.id} ${operands.join()}`
          : `${head} ${operands[0]}+${offset}`;
      }
      case "shufflevector":
        return `${head} ${operands.join()} ${instruction.mask.join()}`;
      case "extractvalue":
      case "insertvalue":
        return `${head} ${operands.join()} ${instruction.indices.join()}`;
      case "call":
        return this.ofCall(instruction, head, operands);
      default:
        return `${head} ${ordered(instruction, operands).join()}`;
    }
  }

  private number(value: Value): number {
    return numberIn(this.numbers, identityOf(value));
  }

  private ofSelect(select: Select): string {
    const negated = inverted(select.condition)?.x;
    const condition = negated ?? select.condition;
    const [whenTrue, whenFalse] = negated
      ? [select.whenFalse, select.whenTrue]
      : [select.whenTrue, select.whenFalse];
    const arms = [this.number(whenTrue), this.number(whenFalse)];
    if ((condition.kind !== "icmp" && condition.kind !== "fcmp") || hasPoisonAnnotations(condition))
      return `select ${this.number(condition)} ${arms.join()}`;
    const extreme = extremeChosenBy(condition, whenTrue, whenFalse);
    if (extreme) return `${extreme} ${Math.min(...arms)} ${Math.max(...arms)}`;
    const inverse =
      condition.kind === "icmp"
        ? inverseIntegerPredicate(condition.predicate)
        : inverseFloatPredicate(condition.predicate);
    const choice =
      inverse < condition.predicate
        ? `${inverse} ${arms.reverse().join()}`
        : `${condition.predicate} ${arms.join()}`;
    return `select ${this.number(condition.left)} ${this.number(condition.right)} ${choice}`;
  }

  private ofCall(call: CallInstruction, head: string, operands: number[]): string {
    if (call.intrinsic === "llvm.experimental.gc.relocate") {
      const pointers = [1, 2].map((index) =>
        this.number(relocatedPointer(call.operand(0), call.operand(index)) ?? call.operand(index)),
      );
      return `relocate ${head} ${operands[0]} ${pointers.join()}`;
    }
    // Other threads take part in a convergent call, and in another block they may be different ones.
    const place = call.hasAttribute("convergent") ? call.parent.id : "";
    const bundles = call.bundles.map(({ tag, inputs }) => `${tag}:${inputs.length}`).join();
    return `${head} ${call.functionType.id} ${call.callingConvention} ${call.tail} ${place} ${bundles} ${ordered(call, operands).join()}`;
  }
}

function ordered(instruction: Instruction, operands: number[]): number[] {
  const operator = operatorOf(instruction);
  const swaps =
    operands[0] > operands[1] && isCommutative(operator) && !operator.startsWith(constrainedPrefix);
  return swaps ? [operands[1], operands[0], ...operands.slice(2)] : operands;
}
