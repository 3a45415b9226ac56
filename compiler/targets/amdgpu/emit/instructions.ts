// The assembly text of one instruction.
import { substituteOperands } from "../../../codegen/assembly-template.ts";
import { operandGroups } from "../../../codegen/mir/inline-assembly.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { IndexMode } from "../machine-passes/pseudos/indirect-indexing.ts";
import { decodeWait, noWait } from "../machine-passes/wait-counts.ts";
import { findOpcode, Format, hasFormat, opcodeNamed } from "../machine/opcodes.ts";
import { CachePolicy } from "../select/memory.ts";
import { operandText, registerName, type Labeller } from "./operands.ts";

/** An instruction's operands, sorted by what they are for. */
interface Parts {
  readonly instruction: MachineInstruction;
  readonly mnemonic: string;
  /** The text of the registers and of the constants that stand for them. */
  readonly values: string[];
  /** The immediates that choose a variant. */
  readonly options: number[];
}

function partsOf(instruction: MachineInstruction, labelOf: Labeller): Parts {
  const { opcode, operands } = instruction;
  // A call also names its callee, for the sake of analyses.
  const callee = { SI_CALL: 2, SI_TCRETURN: 1 }[opcode];
  const [values, options]: [string[], number[]] = [[], []];
  opcodeNamed(opcode).operands.forEach(({ role, tiedTo, registerClass }, index) => {
    const operand = operands[index];
    if (operand.kind === "immediate" && (role === "modifiers" || role === "other"))
      options.push(Number(operand.value));
    else if (tiedTo === undefined && !(callee && index >= callee))
      values.push(operandText(operand, registerClass?.bits ?? 64, labelOf));
  });
  const mnemonic = opcode
    .replace(/_(gfx9|ec|RTN(?=$))(?=_e64$|$)/, "")
    .replace(/_(IMM|OFFEN|OFFSET)$/, "")
    .replace(/^V_(ADDC|SUBB)_/, "$&CO_")
    .toLowerCase();
  return { instruction, mnemonic, values, options };
}

const line = (mnemonic: string, values: readonly string[], ...suffixes: (string | false)[]): string =>
  [mnemonic, values.join(", "), ...suffixes].filter(Boolean).join(" ");

const offsetSuffix = (offset: number): string | false => offset !== 0 && `offset:${offset}`;
const policySuffixes = (policy: number): (string | false)[] =>
  Object.entries(CachePolicy).map(([name, bit]) => (policy & bit) !== 0 && name);

function waitText({ options: [code] }: Parts): string {
  const { vm, lgkm } = decodeWait(code);
  return line(
    "s_waitcnt",
    [],
    vm < noWait.vm && `vmcnt(${vm})`,
    (code & 0x70) !== 0x70 && `expcnt(${(code >> 4) & 7})`,
    lgkm < noWait.lgkm && `lgkmcnt(${lgkm})`,
  );
}

const indexModeText = (mode: number): string =>
  `gpr_idx(${Object.entries(IndexMode)
    .flatMap(([name, bit]) => (mode & bit ? name : []))
    .join()})`;

const special: Readonly<Record<string, ((parts: Parts) => string) | undefined>> = {
  S_WAITCNT: waitText,
  S_ENDPGM: () => "s_endpgm",
  S_SET_GPR_IDX_ON: ({ mnemonic, values, options }) => line(mnemonic, [...values, indexModeText(options[0])]),
  V_MOV_B32_indirect_read: ({ values }) => line("v_mov_b32_e32", values),
  V_MOV_B32_indirect_write: ({ values }) => line("v_mov_b32_e32", values),
  V_PK_MOV_B32: ({ mnemonic, values, options }) =>
    line(mnemonic, values, (options[1] & 4) !== 0 && "op_sel:[0,1]"),
  SI_CALL: ({ values }) => line("s_swappc_b64", values),
  SI_TCRETURN: ({ values }) => line("s_setpc_b64", values),
  S_SETPC_B64_return: ({ values }) => line("s_setpc_b64", values),
  WAVE_BARRIER: () => "; wave barrier",
  BUFFER_WBL2: ({ mnemonic }) => mnemonic,
};

function memoryText({ instruction, mnemonic, values, options }: Parts): string {
  const [offset = 0, policy = 0] = options;
  if (hasFormat(instruction, Format.scalarMemory))
    return line(mnemonic, [...values, `0x${offset.toString(16)}`], ...policySuffixes(policy));
  if (hasFormat(instruction, Format.ds))
    return line(mnemonic, values, offsetSuffix(offset), policy !== 0 && "gds");
  const { opcode } = instruction;
  const operands = opcode.startsWith("GLOBAL_")
    ? [...values, "off"]
    : opcode.endsWith("_OFFSET")
      ? values.toSpliced(1, 0, "off")
      : values;
  return line(
    mnemonic,
    operands,
    opcode.endsWith("_OFFEN") && "offen",
    offsetSuffix(offset),
    ...policySuffixes(policy),
  );
}

function vectorText({ instruction, mnemonic, values, options }: Parts): string {
  const namesCarry =
    mnemonic.endsWith("_e32") &&
    instruction.registerOperands.some(({ isImplicit, register }) => isImplicit && register.name === "vcc");
  if (options.some(Boolean) || namesCarry || hasFormat(instruction, Format.sdwa | Format.dpp))
    throw unsupported(`this form of ${instruction.opcode} in assembly`, instruction);
  // The suffix tells two encodings apart, so an instruction with only one has none.
  return line(
    findOpcode(instruction.opcode.replace(/_e64$/, "_e32")) ? mnemonic : mnemonic.replace(/_e64$/, ""),
    values,
  );
}

function inlineAssemblyText(instruction: MachineInstruction): string {
  const operands = [...operandGroups(instruction).keys()].map((index) => instruction.operands[index + 1]);
  const text = substituteOperands(
    instruction.operand(0, "symbol").name,
    "$",
    ({ written, number, modifier }) => {
      const operand = number === undefined ? undefined : operands.at(number);
      if (operand?.kind === "immediate" && (!modifier || modifier === "n"))
        return String(modifier ? -operand.value : operand.value);
      if (operand?.kind === "register" && !modifier) return registerName(operand.register);
      throw unsupported(`'${written}' in inline assembly`, instruction);
    },
  );
  return [";;#ASMSTART", ...text.split("\n"), ";;#ASMEND"].join("\n\t");
}

/** Undefined for one that is no code. */
export function instructionText(instruction: MachineInstruction, labelOf: Labeller): string | undefined {
  const { opcode } = instruction;
  if (["BUNDLE", "IMPLICIT_DEF", "KILL"].includes(opcode)) return undefined;
  if (opcode === "INLINEASM") return inlineAssemblyText(instruction);
  const write = special[opcode];
  if (!write && (!/^(S|V|DS|FLAT|GLOBAL|BUFFER)_/.test(opcode) || /PSEUDO|SADDR|_term$/.test(opcode)))
    throw unsupported(`${opcode} in assembly`, instruction);
  const parts = partsOf(instruction, labelOf);
  if (write) return write(parts);
  if (hasFormat(instruction, Format.valu)) return vectorText(parts);
  return hasFormat(instruction, Format.salu)
    ? line(parts.mnemonic, [...parts.values, ...parts.options.map(String)])
    : memoryText(parts);
}
