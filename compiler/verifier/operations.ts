// The types of ordinary instructions. The parser enforces most of these, so they catch the faults of passes.
import { isValidCast } from "../ir/casts.ts";
import type { Instruction } from "../ir/instruction.ts";
import type { Return, Switch } from "../ir/instructions/control.ts";
import { isCastOpcode, opcodes } from "../ir/opcodes.ts";
import { isValidLaneAccess, problemWithSelect } from "../ir/operand-types.ts";
import { memberType, scalarType } from "../ir/types.ts";
import { checkAddressWidth } from "./constants.ts";
import { checkPhi } from "./phis.ts";
import type { Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

function checkReturn(instruction: Return): void {
  const { returnType } = instruction.function;
  if ((instruction.value ?? instruction).type === returnType) return;
  check(
    returnType.kind !== "void",
    "Found return instr that returns non-void in Function of void return type!",
    instruction,
    returnType,
  );
  fail("Function return type does not match operand type of return inst!", instruction, returnType);
}

function checkSwitch(instruction: Switch): void {
  const { caseValues, condition } = instruction;
  check(
    caseValues.every(({ type }) => type === condition.type),
    "Switch constants must all be same type as switch value!",
    instruction,
  );
  check(new Set(caseValues).size === caseValues.length, "Duplicate integer as switch case", instruction);
}

function checkArithmetic(verifier: Verifier, instruction: Instruction): void {
  const { kind, type } = instruction;
  const { domain } = opcodes[kind];
  if (domain) {
    check(
      instruction.operand(0).type === instruction.operand(1).type,
      "Both operands to a binary operator are not of the same type!",
      instruction,
    );
    check(
      instruction.operand(0).type === type && scalarType(type).kind === domain,
      "Invalid operand type for a binary operator!",
      instruction,
    );
  } else if (isCastOpcode(kind)) {
    if (!isValidCast(kind, instruction.operand(0).type, type)) fail(`Invalid ${kind}`, instruction);
    if (kind === "ptrtoaddr") checkAddressWidth(verifier, instruction);
  }
}

export function checkOperation(verifier: Verifier, instruction: Instruction): void {
  const { type } = instruction;
  switch (instruction.kind) {
    case "br":
      return check(
        !instruction.condition || instruction.condition.type === type.context.i1,
        "Branch condition is not 'i1' type!",
        instruction,
        instruction.condition,
      );
    case "icmp":
    case "fcmp":
      if (instruction.left.type === instruction.right.type) return;
      return fail(
        `Both operands to ${instruction.kind === "icmp" ? "ICmp" : "FCmp"} instruction are not of the same type!`,
        instruction,
      );
    case "phi":
      return checkPhi(instruction);
    case "ret":
      return checkReturn(instruction);
    case "switch":
      return checkSwitch(instruction);
    case "select":
      check(
        !problemWithSelect(instruction.condition, instruction.whenTrue, instruction.whenFalse),
        "Invalid operands for select instruction!",
        instruction,
      );
      return check(
        instruction.whenTrue.type === type,
        "Select values must have same type as select instruction!",
        instruction,
      );
    case "extractelement":
      return check(
        isValidLaneAccess(instruction.vector, instruction.index),
        "Invalid extractelement operands!",
        instruction,
      );
    case "insertelement":
      return check(
        isValidLaneAccess(instruction.vector, instruction.index, instruction.element),
        "Invalid insertelement operands!",
        instruction,
      );
    case "shufflevector":
      return check(
        instruction.left.type === instruction.right.type,
        "Invalid shufflevector operands!",
        instruction,
      );
    case "extractvalue":
      return check(
        memberType(instruction.aggregate.type, instruction.indices) === type,
        "Invalid ExtractValueInst operands!",
        instruction,
      );
    case "insertvalue":
      return check(
        memberType(instruction.aggregate.type, instruction.indices) === instruction.element.type,
        "Invalid InsertValueInst operands!",
        instruction,
      );
    default:
      checkArithmetic(verifier, instruction);
  }
}
