import { dominatorsOf, type Dominators } from "../../analysis/control-flow.ts";
import { intrinsicOf, isCall, mayThrow } from "../../analysis/effects.ts";
import { edgeCondition, partsOf } from "../../analysis/values/conditions.ts";
import { isPoisonUndefined } from "../../analysis/values/poison.ts";
import { queryAt } from "../../analysis/values/query.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import { constantInt, type Constant } from "../../ir/constants.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import { fastMathFlags } from "../../ir/opcodes.ts";
import { isInstruction, type Use, type Value } from "../../ir/value.ts";
import { isDeadOrNeedlessCall } from "../editing/dead-code.ts";
import { simplifyInstruction } from "../instsimplify/simplify.ts";
import type { PassContext } from "../pass.ts";
import { salvageDebugInfo } from "../editing/debug-salvage.ts";
import { phiUsesByBlock, ScopedMap, walkDominatorTree } from "../editing/dominator-walk.ts";
import { commonAttributes } from "../editing/merge-attributes.ts";
import { AvailableMemory, type MemorySettings } from "./available-memory.ts";
import { ExpressionKeys, isPureExpression } from "./expression-keys.ts";
import type { earlyCseOptions, earlyCseParameters } from "./passes.ts";

/** They claim to write memory only so that they stay where they are. */
const markers = new Set(["llvm.experimental.noalias.scope.decl", "llvm.sideeffect", "llvm.pseudoprobe"]);

/** Makes the earlier of two like instructions promise no more than the later one did. */
function weaken(earlier: Instruction, later: Instruction): boolean {
  if (isCall(earlier) && isCall(later)) {
    const attributes = commonAttributes(earlier, later);
    if (!attributes) return false;
    Object.assign(earlier, attributes);
  }
  if (earlier.flags & fastMathFlags || !isPoisonUndefined(earlier)) earlier.flags &= later.flags;
  for (const kind of ["range", "nonnull", "align", "fpmath"])
    if (earlier.getMetadata(kind) !== later.getMetadata(kind)) earlier.setMetadata(kind, undefined);
  return true;
}

class RedundancyRemover {
  private readonly keys = new ExpressionKeys();
  private readonly expressions = new ScopedMap<string, Value>();
  /** The conditions that the branches on the way here have decided. */
  private readonly decided = new ScopedMap<Value, Constant>();
  private readonly memory: AvailableMemory;
  private readonly dominators: Dominators;
  private readonly phiUses: Map<BasicBlock, Use[]>;

  constructor(fn: IrFunction, settings: MemorySettings) {
    this.dominators = dominatorsOf(fn);
    this.phiUses = phiUsesByBlock(fn);
    this.memory = new AvailableMemory(fn.parent.dataLayout, this.keys, settings);
  }

  run(): void {
    walkDominatorTree(this.dominators, [this.expressions, this.decided, ...this.memory.tables], (block) => {
      this.learnFromEdge(block);
      this.memory.startBlock(block, this.dominators.immediateDominator(block));
      for (const instruction of block) this.visit(instruction);
      this.memory.endBlock(block);
      for (const use of this.phiUses.get(block) ?? [])
        if ((use.user as Instruction).block) this.applyDecision(use);
    });
  }

  private learnFromEdge(block: BasicBlock): void {
    const from = block.singlePredecessor;
    const condition = from && edgeCondition(from, block);
    for (const { value, holds } of condition ? partsOf(condition) : []) {
      if (this.learn(value, holds)) this.decided.set(value, constantInt(value.type, holds));
    }
  }

  private learn(condition: Value, holds: boolean): boolean {
    const isExpression = isInstruction(condition) && isPureExpression(condition);
    if (isExpression) this.expressions.set(this.keys.of(condition), constantInt(condition.type, holds));
    return isExpression;
  }

  private applyDecision(use: Use): void {
    const constant = this.decided.get(use.value);
    if (constant) use.set(constant);
  }

  private visit(instruction: Instruction): void {
    for (const use of instruction.operandUses) {
      if (instruction.kind !== "phi" || instruction.parent.singlePredecessor) this.applyDecision(use);
    }
    if (isDeadOrNeedlessCall(instruction)) {
      salvageDebugInfo(instruction);
      return instruction.erase();
    }
    if (this.visitMarker(instruction)) return;
    const query = queryAt(instruction, this.dominators);
    const simpler = simplifyInstruction(instruction, query);
    if (simpler) {
      instruction.replaceAllUsesWith(simpler);
      if (isDeadOrNeedlessCall(instruction)) return instruction.erase();
    }
    if (!isPureExpression(instruction)) return this.memory.visit(instruction, query);
    if (mayThrow(instruction)) this.memory.forgetStore();
    const key = this.keys.of(instruction);
    const earlier = this.expressions.get(key);
    if (earlier && (!isInstruction(earlier) || weaken(earlier, instruction)))
      instruction.replaceAndErase(earlier);
    else this.expressions.set(key, instruction);
  }

  /** Handles the intrinsics that say something of values or of memory, and change neither. */
  private visitMarker(marker: Instruction): boolean {
    const intrinsic = intrinsicOf(marker);
    if (!intrinsic) return false;
    const [first, second] = marker.operands;
    if (intrinsic === "llvm.assume") this.learn(first, true);
    else if (intrinsic === "llvm.invariant.start") {
      if (!marker.hasUses && first.kind === "int")
        this.memory.markInvariant({ pointer: second, size: Number(first.value) });
    } else if (intrinsic === "llvm.experimental.guard") this.visitGuard(marker, first);
    else return markers.has(intrinsic);
    return true;
  }

  private visitGuard(guard: Instruction, condition: Value): void {
    const known =
      isInstruction(condition) && isPureExpression(condition)
        ? this.expressions.get(this.keys.of(condition))
        : undefined;
    if (known?.kind === "int" && known.value) return guard.erase();
    if (known) guard.setOperand(0, known);
    this.learn(condition, true);
    this.memory.forgetStore();
  }
}

export function removeRedundancy(fn: IrFunction, settings: MemorySettings): void {
  new RedundancyRemover(fn, settings).run();
}

export default function eliminateCommonSubexpressions(
  fn: IrFunction,
  { options, parameters }: PassContext<typeof earlyCseOptions, typeof earlyCseParameters>,
): void {
  removeRedundancy(fn, {
    usesAliasing: parameters.memssa,
    retainsKnowledge: options["enable-knowledge-retention"],
  });
}
