import type { ConstantExpression } from "../../../ir/compound-constants.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Branch } from "../../../ir/instructions/control.ts";
import { GetElementPtr } from "../../../ir/instructions/memory.ts";
import {
  BinaryOperator,
  Cast,
  ExtractElement,
  InsertElement,
  ShuffleVector,
  type FloatCompare,
  type IntegerCompare,
  type Select,
} from "../../../ir/instructions/operations.ts";
import { isBinaryOpcode, isCastOpcode } from "../../../ir/opcodes.ts";
import { scalarType } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { s32 } from "../../mir/low-level-type.ts";
import { typeOf, type VirtualRegister } from "../../mir/registers.ts";
import { unsupported } from "../../mir/unsupported.ts";
import { firstPieceOf, pieceCount } from "../../value-pieces.ts";
import { translateAddress } from "./addresses.ts";
import { flagsOf } from "./flags.ts";
import { translateInlineAssembly } from "./inline-assembly.ts";
import { translateIntrinsic } from "./intrinsics.ts";
import { translateMemoryInstruction } from "./memory.ts";
import { weighEdges } from "./probabilities.ts";
import type { Translator } from "./translator.ts";

const isBfloat = ({ type }: Value): boolean => {
  const element = scalarType(type);
  return element.kind === "float" && element.name === "bfloat";
};

/** Machine types do not tell bfloat from half. */
export function refuseBfloat({ builder }: Translator, values: readonly Value[]): void {
  if (values.some(isBfloat)) throw unsupported("arithmetic on bfloat", builder);
}

/** An instruction that takes its operands in order. */
export function translateOperation(
  translator: Translator,
  instruction: Instruction,
  opcode: string,
  operands: readonly Value[],
  extraFlags = 0,
): void {
  if (opcode !== "G_BITCAST") refuseBfloat(translator, [instruction, ...operands]);
  const uses = operands.map((operand) => translator.registerOf(operand));
  const results = translator.registersOf(instruction);
  const flags = flagsOf(instruction) | extraFlags;
  if (results.length === 1) translator.builder.op(opcode, results[0], uses, flags);
  else translator.builder.build(opcode, results, uses, flags);
}

function translateBitcast(translator: Translator, cast: Instruction): void {
  const value = cast.operand(0);
  if (translator.typeFor(value.type) !== translator.typeFor(cast.type))
    translateOperation(translator, cast, "G_BITCAST", [value]);
  // Such a cast is how a pass keeps a costly constant in one register.
  else if (value.kind === "int") translateOperation(translator, cast, "G_CONSTANT_FOLD_BARRIER", [value]);
  else translator.bind(cast, translator.registersOf(value));
}

function translateCompare(translator: Translator, compare: IntegerCompare | FloatCompare): void {
  const { builder } = translator;
  const { kind, predicate, left, right } = compare;
  refuseBfloat(translator, [left]);
  const uses = [translator.registerOf(left), translator.registerOf(right)];
  const result = translator.registerOf(compare);
  if (predicate === "true" || predicate === "false")
    builder.copy(result, translator.registerOf(constantInt(compare.type, predicate === "true")));
  else
    builder.op(
      kind === "icmp" ? "G_ICMP" : "G_FCMP",
      result,
      [{ kind: kind === "icmp" ? "intpred" : "floatpred", name: predicate }, ...uses],
      flagsOf(compare),
    );
}

function translateSelect(translator: Translator, select: Select): void {
  const condition = translator.registerOf(select.condition);
  const [results, whenTrue, whenFalse] = [select, select.whenTrue, select.whenFalse].map((value) =>
    translator.registersOf(value),
  );
  results.forEach((result, index) =>
    translator.builder.op(
      "G_SELECT",
      result,
      [condition, whenTrue[index], whenFalse[index]],
      flagsOf(select),
    ),
  );
}

function laneIndex(translator: Translator, index: Value): VirtualRegister {
  const register = translator.registerOf(
    index.kind === "int" ? constantInt(index.context.i32, index.value) : index,
  );
  return typeOf(register) === s32 ? register : translator.builder.resize("G_ZEXT", s32, register);
}

function translateLaneAccess(translator: Translator, access: ExtractElement | InsertElement): void {
  const isInsertion = access.kind === "insertelement";
  if (!translator.typeFor(access.vector.type).isVector)
    return translator.bind(access, translator.registersOf(isInsertion ? access.element : access.vector));
  const [result, ...uses] = [access, ...access.operands.slice(0, -1)].map((value) =>
    translator.registerOf(value),
  );
  translator.builder.op(isInsertion ? "G_INSERT_VECTOR_ELT" : "G_EXTRACT_VECTOR_ELT", result, [
    ...uses,
    laneIndex(translator, access.index),
  ]);
}

function translateShuffle(translator: Translator, shuffle: ShuffleVector): void {
  const { builder } = translator;
  const { mask, operands } = shuffle;
  const { length, element } = translator.typeFor(shuffle.left.type);
  if (mask.length === 1) {
    const [lane] = mask;
    if (lane < 0) builder.undefined(translator.registerOf(shuffle));
    else if (length === 1) translator.bind(shuffle, translator.registersOf(operands[lane]));
    else
      builder.op("G_EXTRACT_VECTOR_ELT", translator.registerOf(shuffle), [
        translator.registerOf(operands[Math.floor(lane / length)]),
        builder.constant(s32, lane % length),
      ]);
  } else if (length === 1) {
    let filler: VirtualRegister | undefined;
    const lanes = mask.map((lane) =>
      lane < 0
        ? (filler ??= builder.undefined(builder.register(element)))
        : translator.registerOf(operands[lane]),
    );
    builder.merge(translator.registerOf(shuffle), lanes);
  } else
    builder.op("G_SHUFFLE_VECTOR", translator.registerOf(shuffle), [
      ...operands.map((operand) => translator.registerOf(operand)),
      { kind: "shufflemask", lanes: mask },
    ]);
}

function translateBranch(translator: Translator, branch: Branch): void {
  const { builder } = translator;
  const targets = branch.successors.map((block) => translator.blockFor(block));
  for (const target of targets) builder.block.addSuccessor(target);
  if (branch.condition) {
    if (translator.optimises) weighEdges(branch, builder.block);
    builder.emit("G_BRCOND", [], [translator.registerOf(branch.condition), targets[0]]);
    builder.emit("G_BR", [], [targets[1]]);
  } else if (!translator.optimises || targets[0] !== builder.block.next) builder.emit("G_BR", [], targets);
}

export function translateInstruction(translator: Translator, instruction: Instruction): void {
  switch (instruction.kind) {
    case "bitcast":
      return translateBitcast(translator, instruction);
    case "addrspacecast":
      return translateOperation(translator, instruction, "G_ADDRSPACE_CAST", instruction.operands);
    case "ptrtoaddr":
      return translateOperation(translator, instruction, "G_PTRTOINT", instruction.operands);
    case "fneg":
      return translateOperation(translator, instruction, "G_FNEG", instruction.operands);
    case "freeze":
      return translator
        .registersOf(instruction)
        .forEach((result, index) =>
          translator.builder.op("G_FREEZE", result, [translator.registersOf(instruction.value)[index]]),
        );
    case "icmp":
    case "fcmp":
      return translateCompare(translator, instruction);
    case "select":
      return translateSelect(translator, instruction);
    case "extractelement":
    case "insertelement":
      return translateLaneAccess(translator, instruction);
    case "shufflevector":
      return translateShuffle(translator, instruction);
    case "extractvalue": {
      const first = firstPieceOf(instruction.aggregate.type, instruction.indices);
      return translator.bind(
        instruction,
        translator.registersOf(instruction.aggregate).slice(first, first + pieceCount(instruction.type)),
      );
    }
    case "insertvalue": {
      const [whole, part] = instruction.operands.map((operand) => translator.registersOf(operand));
      return translator.bind(
        instruction,
        whole.toSpliced(firstPieceOf(instruction.type, instruction.indices), part.length, ...part),
      );
    }
    case "getelementptr":
      return translateAddress(translator, instruction);
    case "alloca":
    case "load":
    case "store":
    case "fence":
    case "cmpxchg":
    case "atomicrmw":
      return translateMemoryInstruction(translator, instruction);
    case "phi":
      return translator.startPhi(instruction);
    case "br":
      return translateBranch(translator, instruction);
    case "ret":
      return translator.target.lowerReturn(translator, instruction.value);
    case "unreachable":
      return;
    case "call":
      if (instruction.callee.kind === "asm")
        return translateInlineAssembly(translator, instruction, instruction.callee);
      return instruction.intrinsic
        ? translateIntrinsic(translator, instruction, instruction.intrinsic)
        : translator.target.lowerCall(translator, instruction);
  }
  if (!isBinaryOpcode(instruction.kind) && !isCastOpcode(instruction.kind))
    throw new UnsupportedError(`the ${instruction.kind} instruction`, instruction);
  translateOperation(translator, instruction, `G_${instruction.kind.toUpperCase()}`, instruction.operands);
}

function instructionFor({ opcode, operands, type, details, flags }: ConstantExpression): Instruction {
  const [first, second, third] = operands;
  if (isBinaryOpcode(opcode)) return new BinaryOperator(opcode, first, second, flags);
  if (isCastOpcode(opcode)) return new Cast(opcode, first, type);
  if (details.sourceType) return new GetElementPtr(details.sourceType, first, operands.slice(1), flags);
  if (details.mask) return new ShuffleVector(first, second, details.mask);
  if (opcode === "extractelement") return new ExtractElement(first, second);
  if (opcode === "insertelement") return new InsertElement(first, second, third);
  throw new UnsupportedError(`the constant expression ${opcode}`);
}

export function translateExpression(
  translator: Translator,
  expression: ConstantExpression,
  register: VirtualRegister,
): void {
  const standIn = instructionFor(expression);
  // Only what an instruction says of itself reaches machine code.
  standIn.flags = 0;
  translator.bind(standIn, [register]);
  translateInstruction(translator, standIn);
  standIn.dropOperands();
}
