import { Builder } from "../../ir/builder.ts";
import type { Constant } from "../../ir/constants.ts";
import { foldExpression } from "../../ir/fold.ts";
import type { IrFunction } from "../../ir/function.ts";
import type { Instruction } from "../../ir/instruction.ts";

import { Cast } from "../../ir/instructions/operations.ts";
import { isConstant, isInstruction, type Use, type Value } from "../../ir/value.ts";
import { addressSpaceRules, flatSpace, type AddressSpaceRules } from "../../targets/address-spaces.ts";
import type { PassContext } from "../pass.ts";
import { eraseDeadInstructions } from "../editing/dead-code.ts";
import type { inferenceOptions } from "./passes.ts";
import { castConstant, inSpace, narrowUse, redeclare } from "./pointer-uses.ts";
import { SpaceInference } from "./space-inference.ts";

function castBefore(point: Instruction, pointer: Value, space: number, origin: Value): Cast {
  const cast = new Cast("addrspacecast", pointer, inSpace(pointer.type, space)).insertBefore(point);
  cast.debugLocation = isInstruction(origin) ? origin.debugLocation : undefined;
  return cast;
}

function pointAfter(instruction: Instruction): Instruction {
  return instruction.kind === "phi" ? instruction.parent.firstInsertionPoint! : instruction.next!;
}

/** Gives each pointer whose space is known a twin in that space, and then moves the uses over. */
class Rewriter {
  private readonly fn: IrFunction;
  private readonly rules: AddressSpaceRules;
  private readonly inference: SpaceInference;
  private readonly twins = new Map<Value, Value>();
  /** Copies whose pointer operands are still flat, since a phi's may have no twins yet. */
  private readonly copies: { copy: Instruction; sources: Value[]; space: number }[] = [];

  constructor(fn: IrFunction, rules: AddressSpaceRules) {
    this.fn = fn;
    this.rules = rules;
    this.inference = new SpaceInference(fn, rules);
  }

  run(): void {
    const { inference, twins } = this;
    for (const pointer of inference.pointers) {
      const space = inference.specificSpace(pointer);
      if (space !== undefined) twins.set(pointer, this.makeTwin(pointer, space));
    }
    for (const { copy, sources, space } of this.copies) {
      const flatUses = copy.operandUses.filter((use) => sources.includes(use.value));
      for (const use of flatUses)
        use.set(
          this.sourceIn(
            space,
            use.value,
            use.user.kind === "phi" ? use.user.incomingBlocks[use.index].terminator : copy,
          ),
        );
      if (copy.kind === "call") redeclare(copy, "llvm.ptrmask");
    }
    const leftovers = [...twins].flatMap(([flat, twin]) => this.moveUses(flat, twin));
    eraseDeadInstructions([...twins.keys(), ...leftovers]);
  }

  /** A source with no twin is a constant, or is in the space by an assumption that holds at this point. */
  private sourceIn(space: number, source: Value, point: Instruction): Value {
    if (source.type === inSpace(source.type, space)) return source;
    return (
      this.twins.get(source) ??
      (isConstant(source) ? castConstant(source, space) : castBefore(point, source, space, point))
    );
  }

  private makeTwin(pointer: Value, space: number): Value {
    const sources = this.inference.sourcesOf(pointer)!;
    if (pointer.kind === "expression") {
      const source = (this.twins.get(sources[0]) ?? sources[0]) as Constant;
      if (pointer.opcode !== "getelementptr") return source;
      return foldExpression(
        pointer.opcode,
        inSpace(pointer.type, space),
        pointer.operands.with(0, source),
        pointer.details,
      );
    }
    if (!isInstruction(pointer)) return castBefore(this.fn.entry.firstNonPhi, pointer, space, pointer);
    if (sources.length === 0) return castBefore(pointAfter(pointer), pointer, space, pointer);
    if (pointer.kind === "addrspacecast" || pointer.kind === "inttoptr")
      return this.sourceIn(space, sources[0], pointer);

    const copy = pointer.clone().insertBefore(pointer);
    copy.type = inSpace(pointer.type, space);
    copy.takeName(pointer);
    if (copy.kind === "call")
      copy.setOperand(
        1,
        new Builder(copy).resize(copy.operand(1), copy.module.dataLayout.indexType(copy.type)),
      );
    this.copies.push({ copy, sources, space });
    return copy;
  }

  /** Returns the users that may now be dead. */
  private moveUses(flat: Value, twin: Value): Value[] {
    const isOurs = ({ user }: Use): boolean =>
      isInstruction(user) && user.function === this.fn && user !== twin;
    const uses = flat.uses.filter(isOurs);
    for (const use of uses) {
      if (use.value !== flat || narrowUse(use, twin, this.rules, (other) => this.twins.get(other))) continue;
      const user = use.user as Instruction;
      if (isConstant(twin) && isConstant(flat)) use.set(castConstant(twin, flatSpace));
      else if (flat.kind !== "addrspacecast") {
        const last = twin.kind === "addrspacecast" && twin.value === flat ? twin : (flat as Instruction);
        user.replaceUsesOf(flat, castBefore(pointAfter(last), twin, flatSpace, user));
      }
    }
    return uses.map(({ user }) => user).filter(({ kind }) => kind === "addrspacecast");
  }
}

export default function inferAddressSpaces(
  fn: IrFunction,
  { target, options }: PassContext<typeof inferenceOptions>,
): void {
  const rules = addressSpaceRules(target);
  if (options["assume-default-is-flat-addrspace"] || rules.hasFlatSpace(fn)) new Rewriter(fn, rules).run();
}
