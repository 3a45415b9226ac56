// Gives a value a new name wherever a branch or an assumption has tested it, so that it can have a new fact there.
import { dominatorsOf } from "../../analysis/control-flow.ts";
import { intrinsicOf } from "../../analysis/effects.ts";
import {
  edgeCondition,
  mirrored,
  partsOf,
  testedRelation,
  type Condition,
} from "../../analysis/values/conditions.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, type Constant } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Switch } from "../../ir/instructions/control.ts";
import { Cast } from "../../ir/instructions/operations.ts";
import { type IntegerPredicate } from "../../ir/opcodes.ts";
import { isConstant, type Use, type Value } from "../../ir/value.ts";
import { phiUsesByBlock, ScopedMap, walkDominatorTree } from "../editing/dominator-walk.ts";

/** The copied value stands in this relation to another. */
export interface Constraint {
  readonly predicate: IntegerPredicate;
  readonly other: Value;
}

/** A copy that is only made if something comes to use it. */
interface PlannedCopy extends Constraint {
  readonly outer: PlannedCopy | undefined;
  readonly before: Instruction;
  made?: Instruction;
}

type Test = [tested: Value, constraint: Constraint];

const equalTo = (tested: Value, other: Constant): Test => [tested, { predicate: "eq", other }];

export class Copies {
  readonly constraints = new Map<Value, Constraint>();
  private readonly originals = new Map<Value, Value>();
  private readonly planned = new ScopedMap<Value, PlannedCopy>();

  insertInto(fn: IrFunction): void {
    const phiUses = phiUsesByBlock(fn);
    const caseValues = new Map<BasicBlock, Map<BasicBlock, Constant | undefined>>();
    const testsOnEdge = (from: BasicBlock, to: BasicBlock): Test[] => {
      const { terminator } = from;
      const condition = from === to ? undefined : edgeCondition(from, to);
      if (terminator.kind !== "switch") return condition ? testsIn(condition) : [];
      if (!caseValues.has(from)) caseValues.set(from, onlyCases(terminator));
      const value = caseValues.get(from)?.get(to);
      return value ? [equalTo(terminator.condition, value)] : [];
    };
    walkDominatorTree(dominatorsOf(fn), [this.planned], (block) => {
      const from = block.singlePredecessor;
      if (from) this.plan(testsOnEdge(from, block), from.terminator);
      for (const instruction of block) {
        if (instruction.kind !== "phi") for (const use of instruction.operandUses) this.rename(use);
        if (intrinsicOf(instruction) === "llvm.assume" && instruction.next)
          this.plan(testsIn({ value: instruction.operand(0), holds: true }), instruction.next);
      }
      for (const use of phiUses.get(block) ?? []) {
        this.planned.enter();
        this.plan(testsOnEdge(block, (use.user as Instruction).parent), block.terminator);
        this.rename(use);
        this.planned.leave();
      }
    });
  }

  /** Puts back the original values. */
  remove(): void {
    for (const copy of this.constraints.keys())
      if (copy.kind === "bitcast" && copy.block) copy.replaceAndErase(copy.value);
  }

  private plan(tests: readonly Test[], before: Instruction): void {
    for (const [tested, constraint] of tests) {
      const original = this.originals.get(tested) ?? tested;
      if (!isConstant(original) && !(tested === original && original.hasOneUse))
        this.planned.set(original, { ...constraint, outer: this.planned.get(original), before });
    }
  }

  private rename(use: Use): void {
    const original = use.value;
    const missing: PlannedCopy[] = [];
    let plan = this.planned.get(original);
    for (; plan && !plan.made; plan = plan.outer) missing.push(plan);
    let value = plan?.made ?? original;
    for (const next of missing.reverse()) {
      value = next.made = new Cast("bitcast", value, value.type).insertBefore(next.before);
      this.constraints.set(value, next);
      this.originals.set(value, original);
    }
    if (value !== original) use.set(value);
  }
}

function testsIn(condition: Condition): Test[] {
  return partsOf(condition).flatMap((part): Test[] => {
    const relation = testedRelation(part);
    const sides = relation && relation.left !== relation.right ? [relation, mirrored(relation)] : [];
    return [
      equalTo(part.value, constantInt(part.value.type, part.holds)),
      ...sides.map(({ predicate, left, right }): Test => [left, { predicate, other: right }]),
    ];
  });
}

/** For each of a switch's targets, the one value that leads to it, if just one does. */
function onlyCases({ cases, defaultBlock }: Switch): Map<BasicBlock, Constant | undefined> {
  const values = new Map<BasicBlock, Constant | undefined>([[defaultBlock, undefined]]);
  for (const { value, block } of cases) values.set(block, values.has(block) ? undefined : value);
  return values;
}
