import { MachineBuilder } from "../mir/builder.ts";
import type { MachineBlock } from "../mir/function.ts";
import type { MachineInstruction } from "../mir/instruction.ts";
import { LowLevelType, s1 } from "../mir/low-level-type.ts";
import type { MemoryOperand, Operand, OperandLike } from "../mir/operands.ts";
import { typeOf, type Register, type VirtualRegister } from "../mir/registers.ts";
import { foldConstants } from "./constant-folding.ts";

/** Where a result goes: a register that exists, or a new one of a type. */
export type Result = VirtualRegister | LowLevelType;

const constantOpcodes = "CONSTANT FCONSTANT IMPLICIT_DEF";
const pureOpcodes = `ADD SUB MUL AND OR XOR SHL LSHR ASHR UDIV SDIV UREM SREM ZEXT SEXT ANYEXT TRUNC SEXT_INREG PTR_ADD SELECT
  UNMERGE_VALUES BUILD_VECTOR FADD FSUB FMUL FDIV FABS FMAXNUM FMINNUM`;
const opcodeSet = (names: string): Set<string> => new Set(names.split(/\s+/).map((name) => `G_${name}`));

/** Which instructions a builder reuses within a block. */
export const Sharing = {
  none: new Set<string>(),
  constants: opcodeSet(constantOpcodes),
  all: opcodeSet(`${constantOpcodes} ${pureOpcodes}`),
};

export function resultType(result: Result): LowLevelType {
  return result instanceof LowLevelType ? result : typeOf(result);
}

function keyOf(like: OperandLike): string {
  if (typeof like !== "object") return String(like);
  if (like.kind === "virtual") return `%${like.id}`;
  if (like.kind === "integer") return String(like.value);
  if (like.kind === "float") return `${like.value.type.name} ${like.value.bits}`;
  throw new Error(`a ${like.kind} operand cannot be shared`);
}

/** Builds generic instructions. It folds constants, and reuses equal instructions if it only moves forwards. */
export class GenericBuilder extends MachineBuilder {
  private readonly sharing: ReadonlySet<string>;
  private readonly built = new Map<string, MachineInstruction>();

  constructor(block: MachineBlock, sharing: ReadonlySet<string> = Sharing.none) {
    super(block);
    this.sharing = sharing;
  }

  register(result: Result): VirtualRegister {
    return result instanceof LowLevelType ? this.fn.newRegister(result) : result;
  }

  /** An instruction with any number of results. */
  build(
    opcode: string,
    results: readonly Result[],
    uses: readonly OperandLike[],
    flags = 0,
  ): VirtualRegister[] {
    const isShared = this.sharing.has(opcode) && (results.length === 1 || results[0] instanceof LowLevelType);
    const key =
      isShared &&
      `${this.block.number} ${opcode} ${flags} ${resultType(results[0]).text} ${uses.map(keyOf).join()}`;
    const twin = key && this.built.get(key);
    if (twin)
      return results.map((result, index) => this.forward(result, twin.register(index) as VirtualRegister));
    const registers = results.map((result) => this.register(result));
    const instruction = this.emit(opcode, registers, uses);
    instruction.flags = flags;
    // A constant is shared, so it belongs to no one line.
    if (opcode === "G_CONSTANT" || opcode === "G_FCONSTANT") instruction.debugLocation = undefined;
    if (key) this.built.set(key, instruction);
    return registers;
  }

  op(opcode: string, result: Result, uses: readonly OperandLike[] = [], flags = 0): VirtualRegister {
    return foldConstants(this, opcode, result, uses) ?? this.build(opcode, [result], uses, flags)[0];
  }

  /** The value as the result, with a copy if the result is a given register. */
  forward(result: Result, value: VirtualRegister): VirtualRegister {
    return result instanceof LowLevelType ? value : this.copyOf(result, value);
  }

  copyOf(result: Result, source: Register): VirtualRegister {
    return this.build("COPY", [result], [source])[0];
  }

  constant(result: Result, value: bigint | number): VirtualRegister {
    const { bits, element, isVector } = resultType(result);
    if (isVector) return this.splat(result, this.constant(element, value));
    return this.build(
      "G_CONSTANT",
      [result],
      [{ kind: "integer", bits, value: BigInt.asIntN(bits, BigInt(value)) }],
    )[0];
  }

  undefined(result: Result): VirtualRegister {
    return this.build("G_IMPLICIT_DEF", [result], [])[0];
  }

  splat(result: Result, lane: VirtualRegister): VirtualRegister {
    return this.op("G_BUILD_VECTOR", result, Array<VirtualRegister>(resultType(result).length).fill(lane));
  }

  /** Extends with the opcode, truncates or copies, as the sizes require. */
  resize(extension: string, result: Result, value: VirtualRegister): VirtualRegister {
    const change = resultType(result).bits - typeOf(value).bits;
    return this.op(change > 0 ? extension : change < 0 ? "G_TRUNC" : "COPY", result, [value]);
  }

  merge(result: Result, parts: readonly VirtualRegister[]): VirtualRegister {
    const opcode = !resultType(result).isVector
      ? "G_MERGE_VALUES"
      : typeOf(parts[0]).isVector
        ? "G_CONCAT_VECTORS"
        : "G_BUILD_VECTOR";
    return this.op(opcode, result, parts);
  }

  unmerge(part: LowLevelType, whole: VirtualRegister): VirtualRegister[] {
    return this.build("G_UNMERGE_VALUES", Array<Result>(typeOf(whole).bits / part.bits).fill(part), [whole]);
  }

  compare(predicate: string, left: VirtualRegister, right: VirtualRegister): VirtualRegister {
    return this.op("G_ICMP", s1, [{ kind: "intpred", name: predicate }, left, right]);
  }

  load(result: Result, address: VirtualRegister, memory: MemoryOperand): VirtualRegister {
    const register = this.register(result);
    this.emit("G_LOAD", [register], [address]).memory = [memory];
    return register;
  }

  store(value: VirtualRegister, address: VirtualRegister, memory: MemoryOperand): void {
    this.emit("G_STORE", [], [value, address]).memory = [memory];
  }
}

export function intrinsicOperand(name: string): Operand {
  return { kind: "intrinsic", name };
}

/** The name of the intrinsic that an instruction calls, if it calls one. */
export function intrinsicName(instruction: MachineInstruction): string | undefined {
  const operand = instruction.opcode.startsWith("G_INTRINSIC")
    ? instruction.operands[instruction.defCount]
    : undefined;
  return operand?.kind === "intrinsic" ? operand.name : undefined;
}
