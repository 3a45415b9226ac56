// Reads operands from where their copies came from, and puts constants into the instructions that can hold them.
import { eraseDeadCode } from "../../../codegen/machine-passes/dead-code.ts";
import { localiseConstants } from "../../../codegen/machine-passes/localise-constants.ts";
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { immediate, use, type Operand, type RegisterOperand } from "../../../codegen/mir/operands.ts";
import { isVector, wordsOf } from "../machine/classes.ts";
import { infoOf } from "../machine/function-info.ts";
import { inlineConstant, isInlineInteger } from "../machine/inline-constants.ts";
import { Format, hasFormat, opcodeNamed } from "../machine/opcodes.ts";
import { classHasFile, scc, subRegisterName, subRegisterRange, vcc } from "../machine/registers.ts";

const moves = new Set([
  "COPY",
  "S_MOV_B32",
  "S_MOV_B64",
  "S_MOV_B64_IMM_PSEUDO",
  "V_MOV_B32_e32",
  "V_MOV_B64_PSEUDO",
]);

function rangeOf({ register, subRegister }: RegisterOperand): { first: number; count: number } {
  return subRegister ? subRegisterRange(subRegister) : { first: 0, count: wordsOf(register) };
}

/** `count` words of the source, from its word `first`. */
function partOf(source: Operand, first: number, count: number): Operand | undefined {
  if (source.kind === "immediate")
    return immediate(BigInt.asIntN(32 * count, source.value >> BigInt(32 * first)));
  if (source.kind !== "register" || source.register.kind === "physical") return undefined;
  return use(
    source.register,
    0,
    count === wordsOf(source.register) ? undefined : subRegisterName(rangeOf(source).first + first, count),
  );
}

/** Where the operand's value was just before. */
function sourceOf(operand: RegisterOperand): Operand | undefined {
  const definition = operand.register.kind === "virtual" ? operand.register.definition : undefined;
  const { first, count } = rangeOf(operand);
  if (definition && moves.has(definition.opcode)) return partOf(definition.operands[1], first, count);
  for (
    let index = 1;
    definition?.opcode === "REG_SEQUENCE" && index < definition.operands.length;
    index += 2
  ) {
    const part = subRegisterRange(definition.operand(index + 1, "subregister").name);
    if (part.first <= first && first + count <= part.first + part.count)
      return partOf(definition.operands[index], first - part.first, count);
  }
  return undefined;
}

/** A vector instruction can read one scalar register. */
function hasRoomFor(instruction: MachineInstruction, index: number, scalar: RegisterOperand): boolean {
  return instruction.operands.every((other, position) => {
    if (position === index || other.kind !== "register" || other.isDef) return true;
    if (other.isImplicit) return other.register !== vcc;
    return (
      isVector(other.register) ||
      (other.register === scalar.register && other.subRegister === scalar.subRegister)
    );
  });
}

function takesConstant(instruction: MachineInstruction, index: number, value: bigint, bits: number): boolean {
  const { opcode, operands } = instruction;
  const description = opcodeNamed(opcode).operands.at(index);
  if (!description?.registerClass || description.only === "register" || description.tiedTo !== undefined)
    return false;
  if (isInlineInteger(value)) return true;
  // Which constants are inline depends on the operand's type, where that is not 32 bits.
  if (
    bits !== 32 ||
    opcode.includes("16") ||
    !hasFormat(instruction, Format.salu | Format.valu) ||
    opcode.startsWith("V_INDIRECT")
  )
    return false;
  const isOnlyLiteral = operands.every(
    (other) => other.kind !== "immediate" || inlineConstant(other.value, 32),
  );
  return inlineConstant(value, 32) !== undefined || (hasFormat(instruction, Format.salu) && isOnlyLiteral);
}

function takesRegister(
  instruction: MachineInstruction,
  index: number,
  current: RegisterOperand,
  source: RegisterOperand,
): boolean {
  if (isVector(source.register) === isVector(current.register))
    return !source.subRegister || rangeOf(source).count === 1;
  if (instruction.opcode === "COPY" || instruction.opcode === "REG_SEQUENCE") return true;
  const registerClass = opcodeNamed(instruction.opcode).operands.at(index)?.registerClass;
  return (
    hasFormat(instruction, Format.vop3) &&
    registerClass !== undefined &&
    classHasFile(registerClass, "sgpr") &&
    hasRoomFor(instruction, index, source)
  );
}

const scalarFolds: Readonly<Record<string, ((left: number, right: number) => number) | undefined>> = {
  S_ADD_I32: (left, right) => left + right,
  S_MUL_I32: Math.imul,
  S_AND_B32: (left, right) => left & right,
  S_OR_B32: (left, right) => left | right,
  S_XOR_B32: (left, right) => left ^ right,
  S_LSHL_B32: (left, right) => left << right,
  S_LSHR_B32: (left, right) => left >>> right,
  S_MIN_U32: (left, right) => Math.min(left >>> 0, right >>> 0),
};

function constantBehind(operand: Operand | undefined): bigint | undefined {
  return operand?.kind === "register"
    ? constantBehind(sourceOf(operand))
    : operand?.kind === "immediate"
      ? operand.value
      : undefined;
}

/** The value of an instruction that computes or copies a constant. Selection never reads the SCC that these set. */
function constantResult({ opcode, operands }: MachineInstruction): bigint | undefined {
  if (opcode === "COPY" || opcode === "S_MOV_B32")
    return operands[1].kind === "register" ? constantBehind(operands[1]) : undefined;
  const fold = scalarFolds[opcode];
  const [left, right] = fold ? [constantBehind(operands[1]), constantBehind(operands[2])] : [];
  return left === undefined || right === undefined
    ? undefined
    : BigInt(fold!(Number(left), Number(right)) | 0);
}

function foldInto(instruction: MachineInstruction): void {
  instruction.operands.forEach((operand, index) => {
    if (operand.kind !== "register" || operand.isDef || operand.isImplicit || operand.tiedTo !== undefined)
      return;
    for (
      let source = sourceOf(operand);
      source;
      source = source.kind === "register" ? sourceOf(source) : undefined
    ) {
      const fits =
        source.kind === "register"
          ? takesRegister(instruction, index, operand, source)
          : source.kind === "immediate" &&
            takesConstant(instruction, index, source.value, 32 * rangeOf(operand).count);
      if (fits) instruction.operands[index] = source;
    }
  });
}

/** Every call is passed the stack's descriptor, which never leaves its registers. */
function copiesDescriptorBack({ opcode, operands: [target, source], parent }: MachineInstruction): boolean {
  const { scratchRSrcReg } = infoOf(parent.parent);
  if (
    opcode !== "COPY" ||
    target.kind !== "register" ||
    target.register !== scratchRSrcReg ||
    source.kind !== "register"
  )
    return false;
  const definition = source.register.kind === "virtual" ? source.register.definition : undefined;
  return definition?.opcode === "COPY" && definition.register(1) === scratchRSrcReg;
}

const isConstant = ({ opcode, operands }: MachineInstruction): boolean =>
  opcode === "IMPLICIT_DEF" || (moves.has(opcode) && operands[1].kind === "immediate");

export function foldOperands(fn: MachineFunction): void {
  const builder = new MachineBuilder(fn.entry);
  for (const instruction of fn.reachableInstructions) {
    const value = constantResult(instruction);
    const result = value === undefined ? undefined : instruction.register(0);
    if (result && wordsOf(result) <= 2) {
      const opcodes = isVector(result)
        ? ["V_MOV_B32_e32", "V_MOV_B64_PSEUDO"]
        : ["S_MOV_B32", "S_MOV_B64_IMM_PSEUDO"];
      builder.before(instruction).emit(opcodes[wordsOf(result) - 1], [result], [value!]);
      instruction.remove();
    } else if (copiesDescriptorBack(instruction)) instruction.remove();
    else if (
      !instruction.isPhi &&
      instruction.opcode !== "INLINEASM" &&
      !instruction.opcode.startsWith("SI_")
    )
      foldInto(instruction);
  }
  localiseConstants(fn, isConstant);
  eraseDeadCode(fn, scc);
  fn.renumberRegisters();
}
