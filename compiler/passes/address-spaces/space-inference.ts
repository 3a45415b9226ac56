// Works out which address space each flat pointer of a function is in.
import { appendTo } from "../../analysis/collections.ts";
import { dominatorsOf, isAvailableAt, type Dominators } from "../../analysis/control-flow.ts";
import { intrinsicOf, isCall } from "../../analysis/effects.ts";
import { depthFirstSearch } from "../../analysis/graph.ts";
import { knownBitsOf } from "../../analysis/values/bits-of.ts";
import { partsOf } from "../../analysis/values/conditions.ts";
import { queryAt } from "../../analysis/values/query.ts";
import { operatorOf } from "../../analysis/values/term.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { CallInstruction } from "../../ir/instructions/calls.ts";
import { addressSpaceOf, scalarBits } from "../../ir/types.ts";
import { isConstant, isInstruction, type User, type Value } from "../../ir/value.ts";
import { flatSpace, type AddressSpaceRules } from "../../targets/address-spaces.ts";
import { canCastConstant, interestingPointers, isPointerLike } from "./pointer-uses.ts";

/** The tests that a condition says have failed, as in `!a && !b`. */
function negatedTerms(condition: Value): Value[] {
  return partsOf({ value: condition, holds: true }).flatMap(({ value, holds }) => (holds ? [] : value));
}

export class SpaceInference {
  /** The flat pointers that are computed from others or have an assumed space, each after its sources. */
  readonly pointers: Value[] = [];
  private readonly fn: IrFunction;
  private readonly rules: AddressSpaceRules;
  /** Undefined while nothing is known, and flat once the sources disagree. */
  private readonly spaces = new Map<Value, number | undefined>();
  private readonly assumptions = new Map<Value, { assume: CallInstruction; space: number }[]>();
  private dominators: Dominators | undefined;

  constructor(fn: IrFunction, rules: AddressSpaceRules) {
    this.fn = fn;
    this.rules = rules;
    const { instructions } = fn;
    for (const call of instructions)
      if (call.kind === "call" && call.intrinsic === "llvm.assume") this.noteAssumption(call);

    const isTracked = (pointer: Value): boolean =>
      addressSpaceOf(pointer.type) === flatSpace && this.sourcesOf(pointer) !== undefined;
    const trackedSources = (pointer: Value): Value[] => this.sourcesOf(pointer)!.filter(isTracked).reverse();
    const roots = instructions.flatMap((instruction) =>
      instruction.kind === "inttoptr"
        ? (this.sourcesOf(instruction) ?? [])
        : interestingPointers(instruction, rules),
    );
    const seen = new Set<Value>();
    for (const root of roots.filter(isTracked).reverse())
      depthFirstSearch(root, trackedSources, { leave: (pointer) => this.pointers.push(pointer) }, seen);
    this.solve();
  }

  /** The space that a pointer has been found to be in, unless it stays flat. */
  specificSpace(pointer: Value): number | undefined {
    return this.spaces.get(pointer) || undefined;
  }

  /** The pointers that one is computed from. Undefined if it is not of a kind whose space can be found. */
  sourcesOf(pointer: Value): Value[] | undefined {
    const { operands } = pointer as User;
    switch (operatorOf(pointer)) {
      case "phi":
        return operands;
      case "select":
        return operands.slice(1);
      case "addrspacecast":
      case "bitcast":
      case "getelementptr":
      case "llvm.ptrmask":
        return [operands[0]];
      case "inttoptr":
        return this.sourceThroughInteger(pointer, operands[0]);
      default:
        return this.rules.assumedSpace(pointer) === undefined ? undefined : [];
    }
  }

  /** `inttoptr (ptrtoint p)` is a cast, where the target keeps the bits. */
  private sourceThroughInteger(pointer: Value, integer: Value): Value[] | undefined {
    if (operatorOf(integer) !== "ptrtoint") return undefined;
    const source = (integer as User).operand(0);
    const layout = this.fn.parent.dataLayout;
    const [from, to] = [source, pointer].map(({ type }) => addressSpaceOf(type));
    const keepsBits = [from, to].every(
      (space) => layout.pointerBits(space) === scalarBits(integer.type) && !layout.isNonIntegral(space),
    );
    return keepsBits && (from === to || this.rules.isNoOpCast(from, to, layout)) ? [source] : undefined;
  }

  private noteAssumption(assume: CallInstruction): void {
    const { spaceTests, remainingSpace } = this.rules;
    const condition = assume.operand(0);
    const tested = spaceTests[intrinsicOf(condition) ?? ""];
    const tests = (tested === undefined ? negatedTerms(condition) : [condition]).filter(isCall);
    const pointer = tests.at(0)?.args.find(isPointerLike);
    const failsAll = Object.keys(spaceTests).every((name) =>
      tests.some((test) => test.intrinsic === name && test.operand(0) === pointer),
    );
    const space = tested ?? (failsAll ? remainingSpace : undefined);
    if (pointer && space !== undefined) appendTo(this.assumptions, pointer, { assume, space });
  }

  private spaceAssumedAt(pointer: Value, user: Instruction): number | undefined {
    const holds = ({ assume }: { assume: Instruction }): boolean =>
      isAvailableAt((this.dominators ??= dominatorsOf(this.fn)), assume, user);
    return this.assumptions.get(pointer)?.find(holds)?.space;
  }

  private spaceFromSources(pointer: Value): number | undefined {
    const sources = this.sourcesOf(pointer)!;
    if (sources.length === 0) return this.rules.assumedSpace(pointer) ?? flatSpace;
    const known = new Set<number>();
    const flatConstants: Value[] = [];
    for (const source of sources) {
      const space = this.spaces.has(source) ? this.spaces.get(source) : addressSpaceOf(source.type);
      if (space === flatSpace && isConstant(source)) flatConstants.push(source);
      else if (space === flatSpace && isInstruction(pointer))
        known.add(this.spaceAssumedAt(source, pointer) ?? flatSpace);
      else if (space !== undefined) known.add(space);
    }
    if (known.size > 1 || flatConstants.length === sources.length) return flatSpace;
    const [space] = known;
    if (
      known.size > 0 &&
      intrinsicOf(pointer) === "llvm.ptrmask" &&
      !this.maskSuits(pointer as CallInstruction, space)
    )
      return flatSpace;
    return known.size === 0 || flatConstants.every((constant) => canCastConstant(constant, space))
      ? space
      : flatSpace;
  }

  /** Whether an `llvm.ptrmask` does the same in a space: it must clear none of the bits that the cast drops. */
  private maskSuits(call: CallInstruction, space: number): boolean {
    const layout = call.module.dataLayout;
    const { bits, one } = knownBitsOf(call.operand(1), queryAt(call));
    const kept = layout.indexBits(space);
    return kept < bits
      ? BigInt.asIntN(bits, one) >> BigInt(kept) === -1n
      : this.rules.isNoOpCast(flatSpace, space, layout);
  }

  private solve(): void {
    for (const pointer of this.pointers) this.spaces.set(pointer, undefined);
    this.propagate(this.pointers);
    // What is still open comes only from constants and from itself.
    const open = this.pointers.filter((pointer) => this.spaces.get(pointer) === undefined);
    for (const pointer of open) this.spaces.set(pointer, flatSpace);
    if (open.length > 0) this.propagate(this.pointers);
  }

  private propagate(start: readonly Value[]): void {
    const pending = new Set(start);
    for (const pointer of pending) {
      pending.delete(pointer);
      const [before, found] = [this.spaces.get(pointer), this.spaceFromSources(pointer)];
      if (before === flatSpace || found === undefined || found === before) continue;
      this.spaces.set(pointer, before === undefined ? found : flatSpace);
      const users = pointer.users.flatMap((user) => (operatorOf(user) === "ptrtoint" ? user.users : [user]));
      for (const user of users) if (this.spaces.has(user)) pending.add(user);
    }
  }
}
