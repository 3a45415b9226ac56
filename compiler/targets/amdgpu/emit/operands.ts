import { offsetSuffix } from "../../../codegen/globals.ts";
import type { MachineBlock } from "../../../codegen/mir/function.ts";
import type { Operand } from "../../../codegen/mir/operands.ts";
import type { Register } from "../../../codegen/mir/registers.ts";
import type { GlobalValue } from "../../../ir/globals.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { inlineConstant } from "../machine/inline-constants.ts";
import { physical } from "../machine/registers.ts";

export const indent = (lines: readonly string[]): string => lines.map((line) => `\t${line}\n`).join("");

export function registerName(register: Register): string {
  if (register.kind === "virtual") throw new UnsupportedError("a virtual register in assembly");
  const { file, index, count, name } = physical(register);
  if (file === "special") return name.replace("flat_scr", "flat_scratch");
  return (file === "ttmp" ? file : file[0]) + (count === 1 ? index : `[${index}:${index + count - 1}]`);
}

export function symbolName(global: GlobalValue): string {
  const name = (global.linkage === "private" ? ".L" : "") + global.name;
  return /^[A-Za-z_.$][\w.$]*$/.test(name)
    ? name
    : `"${name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

const relocations: Readonly<Record<string, string | undefined>> = {
  "amdgpu-rel32-lo": "@rel32@lo",
  "amdgpu-rel32-hi": "@rel32@hi",
  "amdgpu-gotprel32-lo": "@gotpcrel32@lo",
  "amdgpu-gotprel32-hi": "@gotpcrel32@hi",
  "amdgpu-abs32-lo": "@abs32@lo",
  "amdgpu-abs32-hi": "@abs32@hi",
};

export type Labeller = (block: MachineBlock) => string;

export function operandText(operand: Operand, bits: number, labelOf: Labeller): string {
  if (operand.kind === "register") return registerName(operand.register);
  if (operand.kind === "block") return labelOf(operand.block);
  if (operand.kind === "immediate")
    return inlineConstant(operand.value, bits) ?? `0x${BigInt.asUintN(bits, operand.value).toString(16)}`;
  const relocation = operand.kind === "global" && relocations[operand.targetFlags ?? ""];
  if (!relocation) throw new UnsupportedError(`an operand of the kind '${operand.kind}' in assembly`);
  return symbolName(operand.global) + relocation + offsetSuffix(operand.offset);
}
