// Rewrites a function so that it uses only legal types. Every value becomes its lanes, and every lane its words.
// Wider registers exist only around the instructions that need them.
import { eraseDeadCode } from "../../machine-passes/dead-code.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { MachineInstruction } from "../../mir/instruction.ts";
import { s1, s32, vector, type LowLevelType } from "../../mir/low-level-type.ts";
import { Trait } from "../../mir/machine.ts";
import { typeOf, type Register, type VirtualRegister } from "../../mir/registers.ts";
import { unsupported } from "../../mir/unsupported.ts";
import { GenericBuilder, intrinsicName, Sharing } from "../generic-builder.ts";
import { times, wordCount, Words, type Bits, type Word } from "./words.ts";

/** It emits the legal form of an instruction, and defines its results. The instruction is then erased. */
export type Rule = (legaliser: Legaliser, instruction: MachineInstruction) => void;

/** By opcode, or by the name of an intrinsic. */
export type Rules = Readonly<Record<string, Rule | undefined>>;

/** It is given one lane of each register operand, and the width of the first result. */
export type LaneRule = (
  w: Words,
  operands: Bits[],
  bits: number,
  instruction: MachineInstruction,
) => Bits | Bits[];

export function laneWise(rule: LaneRule): Rule {
  return (legaliser, instruction) => {
    const { defCount, registerOperands } = instruction;
    const operands = registerOperands.slice(defCount).map(({ register }) => legaliser.lanesOf(register));
    const { length, element } = typeOf(instruction.register(0));
    const lanes = times(length, (lane) =>
      [
        rule(
          legaliser.w,
          operands.map((all) => all[all.length > 1 ? lane : 0]),
          element.bits,
          instruction,
        ),
      ].flat(),
    );
    times(defCount, (index) =>
      legaliser.define(
        instruction.register(index),
        lanes.map((results) => results[index]),
      ),
    );
  };
}

const isGeneric = (register: Register): register is VirtualRegister =>
  register.kind === "virtual" && register.type !== undefined;

export class Legaliser {
  readonly fn: MachineFunction;
  readonly builder: GenericBuilder;
  readonly w: Words;
  private readonly lanes = new Map<Register, readonly Bits[]>();
  private readonly phis: { readonly phi: MachineInstruction; readonly words: readonly Word[] }[] = [];
  private kept: MachineInstruction | undefined = undefined;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.builder = new GenericBuilder(fn.entry, Sharing.all);
    this.w = new Words(this.builder);
  }

  lanesOf(register: Register): readonly Bits[] {
    const lanes = this.lanes.get(register);
    if (!lanes) throw unsupported("a use of a register that its definition does not dominate", this.builder);
    return lanes;
  }

  define(register: Register, lanes: readonly Bits[]): void {
    this.lanes.set(register, lanes);
  }

  /** All the lanes side by side. */
  packed(register: Register): Bits {
    return this.w.concatenate(this.lanesOf(register));
  }

  definePacked(register: Register, words: readonly Word[]): void {
    const { length, element } = typeOf(register);
    const isBoolean = typeOf(words[0]) === s1;
    this.define(
      register,
      times(length, (lane) =>
        isBoolean ? { bits: 1, words } : this.w.extract(words, lane * element.bits, element.bits),
      ),
    );
  }

  /** The value in one legal register. */
  whole(register: Register): Word {
    return this.w.join(this.packed(register).words, typeOf(register));
  }

  defineWhole(register: Register, whole: Word): void {
    this.definePacked(register, this.w.split(whole));
  }

  /** For an instruction that is legal once each of its operands is one legal register. */
  keep(instruction: MachineInstruction): void {
    const results: [Register, Word][] = [];
    for (const operand of instruction.registerOperands) {
      const { register } = operand;
      if (!isGeneric(register)) continue;
      if (!operand.isDef) operand.register = this.whole(register);
      else {
        const type: LowLevelType = typeOf(register);
        const isLegal = type.isPointer || (type.isScalar && [1, 16, 32, 64].includes(type.bits));
        const result = isLegal ? register : this.fn.newRegister(vector(wordCount(type.bits), s32));
        results.push([register, (operand.register = result)]);
      }
    }
    this.builder.next = instruction.next;
    this.builder.insert(instruction);
    for (const [register, whole] of results) this.defineWhole(register, whole);
    this.kept = instruction;
  }

  private startPhi(phi: MachineInstruction): void {
    const { length, element } = typeOf(phi.register(0));
    const lanes = times(length, () => ({
      bits: element.bits,
      words: times(wordCount(element.bits), () => this.builder.op("G_PHI", element === s1 ? s1 : s32)),
    }));
    this.define(phi.register(0), lanes);
    this.phis.push({ phi, words: lanes.flatMap(({ words }) => words) });
  }

  private finishPhis(): void {
    for (const { phi, words } of this.phis) {
      for (const { value, block } of phi.incoming) {
        const inputs = this.lanesOf(value.register).flatMap((lane) => lane.words);
        words.forEach((word, position) => word.definition?.add(inputs[position], block));
      }
    }
  }

  private legalise(instruction: MachineInstruction, tables: readonly Rules[]): void {
    const { opcode } = instruction;
    const name = intrinsicName(instruction) ?? opcode;
    const rule = tables.find((rules) => rules[name])?.[name];
    this.builder.before(instruction);
    if (opcode === "G_PHI") this.startPhi(instruction);
    // A value becomes several, so its variable has no one place any more.
    else if (opcode.startsWith("DBG_")) return instruction.remove();
    else if (rule) rule(this, instruction);
    else if (!this.fn.has(instruction, Trait.generic)) this.keep(instruction);
    else
      throw unsupported(name === opcode ? `the operation ${opcode}` : `the intrinsic ${name}`, instruction);
    if (this.kept !== instruction) instruction.remove();
  }

  run(...tables: Rules[]): void {
    const { fn } = this;
    if (fn.reversePostOrder.length < fn.blocks.size)
      throw unsupported("a block that nothing reaches", this.builder);
    for (const instruction of fn.reachableInstructions) this.legalise(instruction, tables);
    this.finishPhis();
    eraseDeadCode(fn);
    fn.renumberRegisters();
    fn.legalized = true;
  }
}

export const keep: Rule = (legaliser, instruction) => legaliser.keep(instruction);

/** The rules for several names. */
export function each(names: string, ruleFor: (name: string) => Rule): Rules {
  return Object.fromEntries(names.split(" ").map((name) => [name, ruleFor(name)]));
}
