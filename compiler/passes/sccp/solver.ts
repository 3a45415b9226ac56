// Wegman and Zadeck's sparse conditional propagation: blocks are dead and values unknown until shown otherwise.
import { isCall } from "../../analysis/effects.ts";
import { foldLoad } from "../../analysis/folding/loads.ts";
import { isNullValid } from "../../analysis/values/null-pointers.ts";
import { Access, memoryAccess } from "../../ir/attributes.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import type { Phi } from "../../ir/instructions/control.ts";
import type { Load } from "../../ir/instructions/memory.ts";
import { isConstant, isInstruction, type Value } from "../../ir/value.ts";
import { Worklist } from "../editing/worklist.ts";
import { Copies } from "./copies.ts";
import {
  constantIn,
  declaredFact,
  factOfConstant,
  isUnresolved,
  join,
  narrowed,
  unknown,
  varying,
  type Fact,
} from "./facts.ts";
import { callFact, constrainedFact, operationFact } from "./transfer.ts";

/** How often a range may grow where values come round again through a call or a global, and anywhere at all. */
const cycleGrowthLimit = 10;
const growthLimit = 100;
const phiInputLimit = 64;

export class Solver {
  readonly copies = new Copies();
  /** What each followed function returns, and what each followed global holds. */
  readonly contents = new Map<Value, Fact>();
  /** The functions whose every call is seen. */
  readonly closed = new Set<IrFunction>();
  readonly liveBlocks = new Set<BasicBlock>();
  private readonly liveEdges = new Map<BasicBlock, Set<BasicBlock>>();
  private readonly visitedBlocks = new Set<BasicBlock>();
  private readonly facts = new Map<Value, Fact>();
  /** The copies whose constraint mentions a value. */
  private readonly watchers = new Map<Value, Set<Instruction>>();
  private readonly newBlocks: BasicBlock[] = [];
  private readonly pending = new Worklist<Instruction>();
  private readonly unresolved: Instruction[] = [];
  private sweeping: Instruction | undefined = undefined;

  readonly factOf = (value: Value): Fact =>
    isConstant(value) ? factOfConstant(value) : (this.facts.get(value) ?? unknown);

  /** For a function that may be called from anywhere. */
  enter(fn: IrFunction): void {
    for (const argument of fn.args) this.update(argument, declaredFact(argument, fn));
    this.reach(fn.entry);
  }

  /** For an instruction that replaces another after solving. */
  assume(value: Value, fact: Fact): void {
    this.facts.set(value, fact);
  }

  liveSuccessors(block: BasicBlock): ReadonlySet<BasicBlock> {
    return this.liveEdges.get(block) ?? new Set();
  }

  solve(): void {
    do {
      for (let next = this.pending.pop(); next; next = this.pending.pop()) this.visit(next);
      for (let block = this.newBlocks.pop(); block; block = this.newBlocks.pop()) this.sweep(block);
    } while (!this.pending.isEmpty || this.giveUpOnUnresolved());
  }

  /** What is still waiting on an undef will wait for ever. A load or a followed call that has no value needs none. */
  private giveUpOnUnresolved(): boolean {
    const stuck = this.unresolved.splice(0).filter((instruction) => {
      const isFollowed = isCall(instruction) && this.contents.has(instruction.callee);
      return this.factOf(instruction).kind === "unknown" && instruction.kind !== "load" && !isFollowed;
    });
    for (const instruction of stuck) this.update(instruction, varying);
    return stuck.length > 0;
  }

  private sweep(block: BasicBlock): void {
    this.visitedBlocks.add(block);
    for (const instruction of block) {
      this.visit((this.sweeping = instruction));
      if (instruction.type.kind !== "void" && !this.facts.has(instruction)) this.unresolved.push(instruction);
    }
    this.sweeping = undefined;
  }

  private reach(block: BasicBlock): boolean {
    if (this.liveBlocks.has(block)) return false;
    this.liveBlocks.add(block);
    this.newBlocks.push(block);
    return true;
  }

  private revisit(user: Value): void {
    if (!isInstruction(user) || !user.block || !this.visitedBlocks.has(user.block)) return;
    if (this.sweeping?.block !== user.block || !this.sweeping.comesBefore(user)) this.pending.push(user);
  }

  private store(table: Map<Value, Fact>, value: Value, fact: Fact): void {
    if (fact === (table.get(value) ?? unknown)) return;
    table.set(value, fact);
    for (let use = value.firstUse; use; use = use.next) this.revisit(use.user);
    for (const watcher of this.watchers.get(value) ?? []) this.revisit(watcher);
  }

  private update(value: Value, fact: Fact, limit = growthLimit): void {
    this.store(this.facts, value, join(this.factOf(value), fact, limit));
  }

  private addToContents(holder: Value, value: Value): void {
    const old = this.contents.get(holder);
    if (old) this.store(this.contents, holder, join(old, this.factOf(value), growthLimit));
  }

  private visit(instruction: Instruction): void {
    if (instruction.isTerminator) this.visitEdges(instruction);
    if (isCall(instruction)) this.visitCall(instruction);
    else if (instruction.kind === "ret" && instruction.value)
      this.addToContents(instruction.function, instruction.value);
    else if (instruction.kind === "store" && instruction.pointer.kind === "variable")
      this.addToContents(instruction.pointer, instruction.value);
    else if (instruction.type.kind === "void" || this.facts.get(instruction) === varying) return;
    else if (instruction.kind === "phi") this.visitPhi(instruction);
    else if (instruction.kind === "load")
      this.update(instruction, this.loadFact(instruction), cycleGrowthLimit);
    else this.update(instruction, this.copyFact(instruction) ?? operationFact(instruction, this.factOf));
  }

  private copyFact(copy: Instruction): Fact | undefined {
    const constraint = this.copies.constraints.get(copy);
    if (!constraint) return undefined;
    const { other } = constraint;
    if (!isConstant(other)) this.watchers.set(other, (this.watchers.get(other) ?? new Set()).add(copy));
    return constrainedFact(this.factOf(copy.operand(0)), copy.type, constraint, this.factOf(other));
  }

  /** A phi's range may grow once for each live input, and once more. */
  private visitPhi(phi: Phi): void {
    if (phi.operandCount > phiInputLimit) return this.update(phi, varying);
    const old = this.factOf(phi);
    const inputs = phi.operands.filter((_, index) =>
      this.liveEdges.get(phi.incomingBlocks[index])?.has(phi.parent),
    );
    const fact = join(
      old,
      inputs.reduce((all, input) => join(all, this.factOf(input)), old),
      inputs.length + 1,
    );
    this.store(
      this.facts,
      phi,
      fact !== old && fact.kind === "range"
        ? { ...fact, growths: Math.max(fact.growths, inputs.length) }
        : fact,
    );
  }

  private loadFact(load: Load): Fact {
    const address = this.factOf(load.pointer);
    if (load.type.kind === "struct" || load.volatile) return varying;
    if (isUnresolved(address)) return unknown;
    if (address.kind !== "equal") return declaredFact(load, load.function);
    const pointer = address.constant;
    if (pointer.kind === "null") return isNullValid(pointer.type, load.function) ? varying : unknown;
    const constant = foldLoad(pointer, load.type, load.module.dataLayout);
    const followed = pointer.kind === "variable" ? this.contents.get(pointer) : undefined;
    return followed ?? (constant ? factOfConstant(constant) : declaredFact(load, load.function));
  }

  private visitCall(call: CallInstruction): void {
    const callee = call.calledFunction;
    const returned = callee && this.contents.get(callee);
    if (call.type.kind !== "void")
      this.update(call, returned ?? callFact(call, this.factOf), returned ? cycleGrowthLimit : growthLimit);
    if (!callee || !this.closed.has(callee)) return;
    this.reach(callee.entry);
    const mayWrite = (memoryAccess(callee.attributes.get("memory") ?? -1) & Access.write) !== 0;
    for (const argument of callee.args) {
      // The callee gets a copy, and must not write to the original.
      const passed =
        argument.attributes.has("byval") && mayWrite
          ? varying
          : narrowed(this.factOf(call.operand(argument.index)), declaredFact(argument, callee));
      this.update(argument, passed, cycleGrowthLimit);
    }
  }

  private visitEdges(terminator: Instruction): void {
    const { parent } = terminator;
    const live = this.liveEdges.get(parent) ?? new Set();
    this.liveEdges.set(parent, live);
    for (const target of this.possibleTargets(terminator)) {
      if (live.has(target)) continue;
      live.add(target);
      if (!this.reach(target)) for (const phi of target.phis) this.revisit(phi);
    }
  }

  /** Branching on undef is undefined behaviour, so it leads nowhere. */
  private possibleTargets(terminator: Instruction): BasicBlock[] {
    const { successors, kind } = terminator;
    if (kind !== "switch" && kind !== "indirectbr" && !(kind === "br" && terminator.condition))
      return successors;
    const fact = this.factOf(terminator.operand(0));
    if (isUnresolved(fact)) return kind === "switch" && successors.length === 1 ? successors : [];
    const constant = constantIn(fact, terminator.operand(0).type);
    if (kind === "br") return constant?.kind === "int" ? [successors[constant.value ? 0 : 1]] : successors;
    if (kind === "indirectbr")
      return constant?.kind === "expression" && constant.details.block
        ? successors.filter((target) => target === constant.details.block)
        : successors;
    if (fact.kind !== "range" || (fact.mayBeUndef && !constant)) return successors;
    const matching = terminator.cases
      .filter(({ value }) => fact.range.has(value.value))
      .map(({ block }) => block);
    return fact.range.size > matching.length ? [terminator.defaultBlock, ...matching] : matching;
  }
}
