import { constantOf } from "../../../codegen/global-isel/constant-folding.ts";
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { use, type OperandLike, type RegisterOperand } from "../../../codegen/mir/operands.ts";
import type { Register, VirtualRegister } from "../../../codegen/mir/registers.ts";
import { isVector, laneMaskClass, scalarClass, vectorClass, wordsOf } from "../machine/classes.ts";
import { opcodeNamed } from "../machine/opcodes.ts";
import { subRegisterName } from "../machine/registers.ts";

/** It emits the machine instructions for a generic one, whose sources are still generic. */
export type Selection = (selector: Selector, instruction: MachineInstruction) => void;

export type Selections = Readonly<Record<string, Selection | undefined>>;

/** The suffixes of the comparisons of integers, where they are not the predicate's own letters. */
export function comparisonSuffix(predicate: string, unit: "scalar" | "vector"): string {
  const order = predicate.length === 2 ? predicate : predicate.slice(1);
  return `${unit === "scalar" && order === "ne" ? "LG" : order.toUpperCase()}_${predicate[0] === "s" ? "I" : "U"}32`;
}

export class Selector extends MachineBuilder {
  scalar(words = 1): VirtualRegister {
    return this.fn.newRegister(scalarClass(words));
  }

  vector(words = 1): VirtualRegister {
    return this.fn.newRegister(vectorClass(words));
  }

  mask(): VirtualRegister {
    return this.fn.newRegister(laneMaskClass(this.fn));
  }

  /** An instruction on lane masks, for the wave's size. */
  onMasks(stem: string, target: Register, ...sources: OperandLike[]): void {
    this.emit(`${stem}_B${laneMaskClass(this.fn).bits}`, [target], sources);
  }

  /** The sources go where the instruction takes values. Modifiers and options are 0. */
  fill(opcode: string, defs: readonly Register[], sources: readonly OperandLike[]): MachineInstruction {
    const pending = [...sources];
    const uses = opcodeNamed(opcode)
      .operands.slice(defs.length)
      .map(({ role }) => (role === "value" || role === "mask" ? pending.shift()! : 0));
    return this.emit(opcode, defs, uses);
  }

  word(whole: Register, index: number): RegisterOperand {
    return use(whole, 0, wordsOf(whole) > 1 ? subRegisterName(index) : undefined);
  }

  sequence(whole: Register, parts: readonly Register[]): void {
    let first = 0;
    const uses = parts.flatMap((part): OperandLike[] => [
      part,
      { kind: "subregister", name: subRegisterName((first += wordsOf(part)) - wordsOf(part), wordsOf(part)) },
    ]);
    this.emit("REG_SEQUENCE", [whole], uses);
  }

  /** Sets SCC to a boolean of the `sgpr` bank. A comparison is cheaper to repeat than to keep. */
  setCondition(condition: VirtualRegister): void {
    const compare = condition.definition;
    if (compare?.opcode === "G_ICMP") this.compareScalars(compare);
    else this.emit("S_CMP_LG_U32", [], [condition, 0]);
  }

  compareScalars(compare: MachineInstruction): void {
    this.emit(
      `S_CMP_${comparisonSuffix(compare.operand(1, "intpred").name, "scalar")}`,
      [],
      compare.operands.slice(2),
    );
  }

  /** The address without the constants that were added to it, as far as their sum is in the range. */
  splitOffset(
    address: VirtualRegister,
    least: number,
    most: number,
  ): [base: VirtualRegister, offset: number] {
    let found: [VirtualRegister, number] = [address, 0];
    for (let [base, offset] = found; base.definition;) {
      const { definition } = base;
      const step =
        definition.opcode === "G_PTR_ADD" ? constantOf(beforeCopies(definition.virtual(2))) : undefined;
      if (step === undefined) break;
      [base, offset] = [definition.virtual(1), offset + Number(step)];
      if (offset >= least && offset <= most && isVector(base) === isVector(address)) found = [base, offset];
    }
    return found;
  }
}

function beforeCopies(register: VirtualRegister): VirtualRegister {
  const source = register.definition?.opcode === "COPY" ? register.definition.register(1) : undefined;
  return source?.kind === "virtual" ? beforeCopies(source) : register;
}
