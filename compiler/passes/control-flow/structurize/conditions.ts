// Gives the new branches their conditions, which reach them through phis of i1.
import type { Dominators } from "../../../analysis/control-flow.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { allOnes, constantInt } from "../../../ir/constants.ts";
import { foldExpression } from "../../../ir/fold.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { BinaryOperator } from "../../../ir/instructions/operations.ts";
import { metadataNode, type MetadataNode } from "../../../ir/metadata.ts";
import { inverseFloatPredicate, inverseIntegerPredicate } from "../../../ir/opcodes.ts";
import { isConstant, isInstruction, type Value } from "../../../ir/value.ts";
import { SsaUpdater } from "../../editing/ssa-updater.ts";
import type { Condition, RegionNode } from "./region-graph.ts";
import type { OpenBranch } from "./wiring.ts";

interface Test {
  readonly value: Value;
  readonly weights?: MetadataNode;
}

function negatedOperand(value: Value): Value | undefined {
  return value.kind === "xor" && value.right === allOnes(value.type) ? value.left : undefined;
}

function negate(value: Value, fn: IrFunction): Value {
  if (isConstant(value)) return foldExpression("xor", value.type, [value, allOnes(value.type)]);
  const home = isInstruction(value) ? value.parent : fn.entry;
  const existing =
    negatedOperand(value) ??
    value.users.find((user) => negatedOperand(user) === value && (user as Instruction).block === home);
  if (existing) return existing;
  const point = isInstruction(value) && value.kind !== "phi" ? value.next : home.firstInsertionPoint;
  const negation = home.insert(new BinaryOperator("xor", value, allOnes(value.type)), point);
  negation.setName(`${value.name}.inv`);
  return negation;
}

/** The values that decide each node, taken before the old branches go. A loop's test is true to leave it. */
export class Conditions {
  private readonly fn: IrFunction;
  private readonly tests = new Map<ReadonlyMap<RegionNode, Condition>, Map<BasicBlock, Test>>();

  constructor(order: readonly RegionNode[]) {
    this.fn = order[0].entry.parent;
    for (const { entered, repeated } of order) {
      for (const conditions of [entered, repeated]) {
        const tests = [...conditions].map(
          ([from, condition]) => [from.entry, this.testFor(condition, conditions === repeated)] as const,
        );
        this.tests.set(conditions, new Map(tests));
      }
    }
  }

  private testFor(condition: Condition, inverted: boolean): Test {
    const { context } = this.fn;
    if (typeof condition === "boolean") return { value: constantInt(context.i1, condition !== inverted) };
    const value = condition.branch.operand(0);
    const weights = condition.branch.getMetadata("prof");
    if (inverted === (condition.successor === 1)) return { value, weights };
    const swapped =
      weights &&
      metadataNode(context, [...weights.operands.slice(0, -2), ...weights.operands.slice(-2).reverse()]);
    return { value: negate(value, this.fn), weights: swapped };
  }

  /** `loopEnd` is where a guarded loop header is entered again from. */
  close({ branch, statement }: OpenBranch, dominators: Dominators, loopEnd: BasicBlock | undefined): void {
    const { i1 } = this.fn.context;
    const isLoop = statement.kind === "loop";
    const tests = this.tests.get(isLoop ? statement.node.repeated : statement.node.entered)!;
    const own = tests.get(branch.parent);
    if (own) {
      branch.setOperand(0, own.value);
      return branch.setMetadata("prof", own.weights);
    }
    const updater = new SsaUpdater(i1);
    const top = [...tests.keys()].reduce(
      (above, block) => dominators.nearestCommonDominator(above, block)!,
      branch.parent,
    );
    for (const block of [top, isLoop ? branch.successors[1] : branch.parent])
      updater.define(block, constantInt(i1, isLoop));
    if (loopEnd) updater.define(loopEnd, constantInt(i1, true));
    for (const [block, { value }] of tests) updater.define(block, value);
    branch.setOperand(0, updater.valueAtStart(branch.parent));
  }

  /** A comparison that is used only negated becomes the opposite comparison. */
  absorbNegations(): void {
    for (const { value } of [...this.tests.values()].flatMap((tests) => [...tests.values()])) {
      const compare =
        value.kind === "xor" && value.block && value.hasUses ? negatedOperand(value) : undefined;
      if (!compare?.hasOneUse) continue;
      if (compare.kind === "icmp") compare.predicate = inverseIntegerPredicate(compare.predicate);
      else if (compare.kind === "fcmp") compare.predicate = inverseFloatPredicate(compare.predicate);
      else continue;
      (value as Instruction).replaceAndErase(compare);
    }
  }
}
