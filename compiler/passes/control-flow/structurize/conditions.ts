// Gives the new branches their conditions, which reach them through phis of i1.
import { negation } from "../../../analysis/values/conditions.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { allOnes, constantInt } from "../../../ir/constants.ts";
import { foldExpression } from "../../../ir/fold.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Branch } from "../../../ir/instructions/control.ts";
import { BinaryOperator } from "../../../ir/instructions/operations.ts";
import { metadataNode, type MetadataNode } from "../../../ir/metadata.ts";
import { isConstant, isInstruction, type Value } from "../../../ir/value.ts";
import { invertComparison } from "../../editing/negation.ts";
import { SsaUpdater } from "../../editing/ssa-updater.ts";
import type { Condition, RegionNode } from "./region-graph.ts";
import type { RewiredRegion } from "./values.ts";
import type { Wiring } from "./wiring.ts";

interface Test {
  readonly value: Value;
  readonly weights?: MetadataNode;
}

const negatedOperand = (value: Value): Value | undefined =>
  value.kind === "xor" ? negation(value)?.x : undefined;

/** The opposite of a branch's condition, next to where that is computed. */
function negate(branch: Branch): Value {
  const value = branch.operand(0);
  if (isConstant(value)) return foldExpression("xor", value.type, [value, allOnes(value.type)]);
  const defining = isInstruction(value) ? value.parent : branch.function.entry;
  // The result of an invoke does not exist in its own block.
  const home = value === defining.instructions.last ? branch.parent : defining;
  const existing =
    negatedOperand(value) ??
    value.users.find((user) => user.kind === "xor" && user.block === home && negatedOperand(user) === value);
  if (existing) return existing;
  const follower = isInstruction(value) && value.kind !== "phi" ? value.next : undefined;
  const opposite = new BinaryOperator("xor", value, allOnes(value.type));
  home.insert(opposite, follower ?? home.firstInsertionPoint).setName(`${value.name}.inv`);
  return opposite;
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
    return { value: negate(condition.branch), weights: swapped };
  }

  closeAll({ guards, latches }: Wiring, rewired: RewiredRegion): void {
    const loopEnds = new Map(latches.map(({ node, branch }) => [node, branch.parent]));
    for (const { node, branch } of guards) {
      // A guarded loop header is entered again from its loop's end.
      const loopEnd = loopEnds.get(node);
      const presets = new Map([[branch.parent, false]]);
      this.close(branch, node.entered, false, loopEnd ? presets.set(loopEnd, true) : presets, rewired);
    }
    for (const { node, branch } of latches)
      this.close(branch, node.repeated, true, new Map([[branch.successors[1], true]]), rewired);
  }

  /** The condition is `initial` until a test, or one of the `presets`, says otherwise. */
  private close(
    branch: Branch,
    conditions: ReadonlyMap<RegionNode, Condition>,
    initial: boolean,
    presets: ReadonlyMap<BasicBlock, boolean>,
    { stretches }: RewiredRegion,
  ): void {
    const { i1 } = this.fn.context;
    const tests = this.tests.get(conditions)!;
    const own = tests.get(branch.parent);
    if (own) {
      branch.setOperand(0, own.value);
      return branch.setMetadata("prof", own.weights);
    }
    const top = stretches.commonDominator([branch.parent, ...tests.keys()]);
    const headOf = stretches.between([top, ...presets.keys(), ...tests.keys()]);
    const updater = new SsaUpdater(i1, "", { headOf });
    updater.define(top, constantInt(i1, initial));
    for (const [block, value] of presets) updater.define(block, constantInt(i1, value));
    for (const [block, { value }] of tests) updater.define(block, value);
    branch.setOperand(0, updater.valueAtStart(branch.parent));
  }

  /** A comparison that is used only negated becomes the opposite comparison. */
  absorbNegations(): void {
    for (const { value } of [...this.tests.values()].flatMap((tests) => [...tests.values()])) {
      if (value.kind !== "xor" || !value.block || !value.hasUses) continue;
      const compare = negatedOperand(value);
      if (compare?.hasOneUse && invertComparison(compare)) value.replaceAndErase(compare);
    }
  }
}
