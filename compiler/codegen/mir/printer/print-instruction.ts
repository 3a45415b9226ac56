import { metadataText } from "../../../ir/printer/print-metadata.ts";
import type { Printer } from "../../../ir/printer/printer.ts";
import type { MachineFunction } from "../function.ts";
import { AssemblyFlag, operandGroups } from "../inline-assembly.ts";
import { MachineFlag, type MachineInstruction } from "../instruction.ts";
import { Trait } from "../machine.ts";
import { State, type RegisterOperand } from "../operands.ts";
import { classOrBankText, memoryText, operandText, registerText } from "./print-operand.ts";

const stateWords = [
  [State.internal, "internal "],
  [State.dead, "dead "],
  [State.killed, "killed "],
  [State.undef, "undef "],
  [State.earlyClobber, "early-clobber "],
] as const;

const flagBits = Object.entries(MachineFlag);

function registerOperandText(operand: RegisterOperand, isResult: boolean): string {
  const { register, subRegister, state } = operand;
  let text = "";
  if (operand.isImplicit) text = operand.isDef ? "implicit-def " : "implicit ";
  else if (operand.isDef && !isResult) text = "def ";
  if (state > (State.def | State.implicit))
    for (const [bit, word] of stateWords) if (state & bit) text += word;
  if (register.kind === "physical" && state & State.renamable) text += "renamable ";
  text += registerText(register) + (subRegister ? `.${subRegister}` : "");
  return register.kind === "virtual" && (isResult || !register.definition)
    ? `${text}:${classOrBankText(register)}`
    : text;
}

function assemblyComments(
  instruction: MachineInstruction,
  { machine }: MachineFunction,
): Map<number, string> {
  const flags = instruction.immediate(1);
  const names = (["sideeffect", "mayload", "maystore", "isconvergent", "alignstack"] as const).filter(
    (name) => flags & AssemblyFlag[name],
  );
  const comments = new Map([
    [1, [...names, flags & AssemblyFlag.inteldialect ? "inteldialect" : "attdialect"].join(" ")],
  ]);
  for (const [index, { kind, classId, tiedTo }] of operandGroups(instruction)) {
    const detail =
      classId === undefined ? "" : `:${kind === "mem" ? "m" : machine.registerClass?.(classId)?.name}`;
    comments.set(index, kind + detail + (tiedTo === undefined ? "" : ` tiedto:$${tiedTo}`));
  }
  return comments;
}

function operandTexts(instruction: MachineInstruction, fn: MachineFunction, printer: Printer): string[] {
  const { operands, defCount, opcode } = instruction;
  const description = fn.describe(opcode);
  const comments =
    opcode.startsWith("INLINEASM") && operands[1]?.kind === "immediate"
      ? assemblyComments(instruction, fn)
      : undefined;
  const showsTies = operands.some(
    (operand, index) =>
      operand.kind === "register" && !operand.isDef && operand.tiedTo !== description.operands[index]?.tiedTo,
  );
  let shownTypes = 0;
  return operands.map((operand, index) => {
    if (operand.kind !== "register") {
      const mnemonic =
        operand.kind === "immediate" ? fn.machine.printImmediate?.(opcode, Number(operand.value)) : undefined;
      return (
        (mnemonic ?? operandText(operand, fn, printer)) +
        (comments?.has(index) ? ` /* ${comments.get(index)} */` : "")
      );
    }
    let text = registerOperandText(operand, index < defCount);
    if (showsTies && operand.tiedTo !== undefined) text += `(tied-def ${operand.tiedTo})`;
    const type = operand.register.kind === "virtual" ? operand.register.type : undefined;
    const typeIndex =
      description.traits & Trait.variadic ? undefined : description.operands[index]?.typeIndex;
    const typeBit = typeIndex === undefined ? 0 : 1 << typeIndex;
    if (!type || shownTypes & typeBit) return text;
    shownTypes |= typeBit;
    return `${text}(${type.text})`;
  });
}

export function instructionText(
  instruction: MachineInstruction,
  fn: MachineFunction,
  printer: Printer,
): string {
  const rest = operandTexts(instruction, fn, printer);
  const results = rest.splice(0, instruction.defCount);
  let text = results.length > 0 ? `${results.join(", ")} = ` : "";
  if (instruction.flags) for (const [name, bit] of flagBits) if (instruction.flags & bit) text += `${name} `;
  for (const [keyword, node] of instruction.attachments)
    rest.push(`${keyword} ${metadataText(printer, node)}`);
  if (instruction.debugLocation)
    rest.push(`debug-location ${metadataText(printer, instruction.debugLocation)}`);
  text += instruction.opcode + (rest.length > 0 ? ` ${rest.join(", ")}` : "");
  if (instruction.memory.length === 0) return text;
  return `${text} :: ${instruction.memory.map((memory) => memoryText(memory, fn, printer)).join(", ")}`;
}
