import { constantOf } from "../../../codegen/global-isel/constant-folding.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { s1 } from "../../../codegen/mir/low-level-type.ts";
import { typeOf } from "../../../codegen/mir/registers.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { isVector, wordsOf } from "../machine/classes.ts";
import { findOpcode } from "../machine/opcodes.ts";
import { subRegisterName, subRegisterNames, vcc } from "../machine/registers.ts";
import { nameOf, operationFor } from "./operations.ts";
import { comparisonSuffix, type Selection, type Selections, type Selector } from "./selector.ts";

export function cannotSelect(instruction: MachineInstruction): Error {
  const types = instruction.registerOperands.flatMap(
    ({ register }) => (register.kind === "virtual" && register.type?.text) || [],
  );
  return unsupported(`${nameOf(instruction)} on ${types.join(", ")}`, instruction);
}

export const selectOperation: Selection = (selector, instruction) => {
  const operation = operationFor(instruction);
  const [result, ...sources] = instruction.registerOperands.map(({ register }) => register);
  const isScalar = instruction.defCount > 0 && instruction.virtual(0).bank === "sgpr";
  const opcode = isScalar ? operation?.scalar : operation && `${operation.vector}_e64`;
  if (!operation || !opcode || !findOpcode(opcode)) throw cannotSelect(instruction);
  if (isScalar) selector.emit(opcode, [result], sources);
  else
    selector.fill(
      opcode,
      [result],
      [...(operation.reversed ? sources.reverse() : sources), operation.extra ?? 0],
    );
};

const addition =
  (name: "ADD" | "SUB"): Selection =>
  (selector, instruction) => {
    const [result, left, right] = [0, 1, 2].map((index) => instruction.virtual(index));
    if (wordsOf(result) === 1) return selectOperation(selector, instruction);
    const withCarry = name === "ADD" ? "ADDC" : "SUBB";
    const halves = [0, 1].map(() => (isVector(result) ? selector.vector() : selector.scalar()));
    const [lows, highs] = [0, 1].map((index) => [selector.word(left, index), selector.word(right, index)]);
    if (isVector(result)) {
      const carry = selector.mask();
      selector.fill(`V_${name}_CO_U32_e64`, [halves[0], carry], lows);
      selector.fill(`V_${withCarry}_U32_e64`, [halves[1], selector.mask()], [...highs, carry]);
    } else {
      selector.emit(`S_${name}_U32`, [halves[0]], lows);
      selector.emit(`S_${withCarry}_U32`, [halves[1]], highs);
    }
    selector.sequence(result, halves);
  };

const logic: Selection = (selector, instruction) => {
  const [result, stem] = [instruction.virtual(0), instruction.opcode.replace("G_", "S_")];
  if (typeOf(result) !== s1) selectOperation(selector, instruction);
  else if (result.bank === "vcc") selector.onMasks(stem, result, ...instruction.operands.slice(1));
  else selector.emit(`${stem}_B32`, [result], instruction.operands.slice(1));
};

const constant: Selection = (selector, instruction) => {
  const result = instruction.virtual(0);
  const { bits, value } = instruction.operand(1, "integer");
  if (result.bank === "vcc") selector.onMasks("S_MOV", result, value);
  else if (bits > 32)
    selector.emit(isVector(result) ? "V_MOV_B64_PSEUDO" : "S_MOV_B64_IMM_PSEUDO", [result], [value]);
  else
    selector.emit(isVector(result) ? "V_MOV_B32_e32" : "S_MOV_B32", [result], [bits === 1 ? -value : value]);
};

const copy: Selection = (selector, instruction) => {
  const [result, source] = [instruction.register(0), instruction.register(1)];
  if (
    result.kind === "physical" ||
    source.kind === "physical" ||
    result.bank !== "vcc" ||
    source.bank !== "sgpr"
  )
    return void selector.copy(result, instruction.operands[1]);
  const known = constantOf(source);
  if (known !== undefined) return selector.onMasks("S_MOV", result, known);
  selector.setCondition(source);
  selector.onMasks("S_CSELECT", result, -1, 0);
};

const floatTests: Readonly<Record<string, string>> = {
  false: "F",
  oeq: "EQ",
  ogt: "GT",
  oge: "GE",
  olt: "LT",
  ole: "LE",
  one: "LG",
  ord: "O",
  uno: "U",
  ueq: "NLG",
  ugt: "NLE",
  uge: "NLT",
  ult: "NGE",
  ule: "NGT",
  une: "NEQ",
  true: "TRU",
};

const merge: Selection = (selector, instruction) =>
  selector.sequence(
    instruction.register(0),
    instruction.registerOperands.slice(1).map(({ register }) => register),
  );

function indexed(selector: Selector, instruction: MachineInstruction, access: "READ" | "WRITE"): void {
  const firstElement = subRegisterNames().indexOf(subRegisterName(0));
  selector.emit(
    `V_INDIRECT_REG_${access}_GPR_IDX_B32_V${wordsOf(instruction.register(1))}`,
    [instruction.register(0)],
    [...instruction.operands.slice(1), firstElement],
  );
}

export const arithmeticSelections: Selections = {
  COPY: copy,
  G_TRUNC: copy,
  G_ANYEXT: copy,
  G_BITCAST: copy,
  G_INTTOPTR: copy,
  G_PTRTOINT: copy,
  G_CONSTANT: constant,
  G_IMPLICIT_DEF: (selector, instruction) => void selector.emit("IMPLICIT_DEF", [instruction.register(0)]),
  G_PHI: (selector, instruction) =>
    void selector.emit("PHI", [instruction.register(0)], instruction.operands.slice(1)),
  G_MERGE_VALUES: merge,
  G_BUILD_VECTOR: merge,
  G_UNMERGE_VALUES(selector, instruction) {
    const { defCount } = instruction;
    for (let index = 0; index < defCount; index++)
      selector.copy(instruction.register(index), selector.word(instruction.register(defCount), index));
  },
  G_EXTRACT_VECTOR_ELT: (selector, instruction) => indexed(selector, instruction, "READ"),
  G_INSERT_VECTOR_ELT: (selector, instruction) => indexed(selector, instruction, "WRITE"),
  G_ADD: addition("ADD"),
  G_PTR_ADD: addition("ADD"),
  G_SUB: addition("SUB"),
  G_AND: logic,
  G_OR: logic,
  G_XOR: logic,
  G_ICMP(selector, compare) {
    const result = compare.virtual(0);
    if (result.bank === "vcc")
      return void selector.fill(
        `V_CMP_${comparisonSuffix(compare.operand(1, "intpred").name, "vector")}_e64`,
        [result],
        compare.operands.slice(2),
      );
    selector.compareScalars(compare);
    selector.emit("S_CSELECT_B32", [result], [1, 0]);
  },
  G_FCMP(selector, compare) {
    const test = floatTests[compare.operand(1, "floatpred").name];
    selector.fill(
      `V_CMP_${test}_F${typeOf(compare.register(2)).bits}_e64`,
      [compare.register(0)],
      compare.operands.slice(2),
    );
  },
  G_SELECT(selector, select) {
    const [result, condition, whenTrue, whenFalse] = [0, 1, 2, 3].map((index) => select.virtual(index));
    if (isVector(result))
      return void selector.fill("V_CNDMASK_B32_e64", [result], [whenFalse, whenTrue, condition]);
    selector.setCondition(condition);
    selector.emit("S_CSELECT_B32", [result], [whenTrue, whenFalse]);
  },
  "llvm.amdgcn.div.scale"(selector, call) {
    const [result, wasScaled, top, bottom] = [0, 1, 3, 4].map((index) => call.register(index));
    selector.fill(
      `V_DIV_SCALE_F${typeOf(result).bits}_e64`,
      [result, wasScaled],
      [call.immediate(5) ? top : bottom, bottom, top],
    );
  },
  "llvm.amdgcn.div.fmas"(selector, call) {
    selector.copy(vcc, call.register(5));
    selector.fill(
      `V_DIV_FMAS_F${typeOf(call.register(0)).bits}_e64`,
      [call.register(0)],
      call.operands.slice(2, 5),
    );
  },
};
