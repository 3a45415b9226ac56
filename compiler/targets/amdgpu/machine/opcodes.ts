// AMDGPU's instructions. opcodes.tsv gives each name a row of opcode-shapes.tsv, which has: `Trait` bits,
// `Format` bits, the number of definitions, the operands, the implicit definitions and the implicit uses.
// An operand is `r:CLASS` (a register), `s:CLASS` (a register or a constant), `t:INDEX` (generic), `i` (an
// immediate), `m` (modifiers of the next source) or `?`, then `=N` if it is tied and `&` if it is an early clobber.
import { Trait, type OpcodeDescription, type OperandDescription } from "../../../codegen/mir/machine.ts";
import { words } from "../../../ir/table-file.ts";
import { findClass, register } from "./registers.ts";
import { tables } from "./tables.ts";

/** The units and encodings that an instruction belongs to. */
export const Format = {
  salu: 1 << 0,
  valu: 1 << 1,
  sopk: 1 << 5,
  sopp: 1 << 6,
  vop1: 1 << 7,
  vop2: 1 << 8,
  vopc: 1 << 9,
  vop3: 1 << 10,
  packed: 1 << 12,
  sdwa: 1 << 14,
  dpp: 1 << 15,
  buffer: 1 << 17,
  scalarMemory: 1 << 19,
  flat: 1 << 24,
  ds: 1 << 25,
} as const;

export interface GpuOperand extends OperandDescription {
  /** A lane mask has no one class, since its size is the wavefront's. */
  readonly role: "value" | "mask" | "modifiers" | "other";
}

export interface GpuOpcode extends OpcodeDescription {
  /** `Format` bits. */
  readonly format: number;
  readonly operands: readonly GpuOperand[];
}

function parseOperand(text: string): GpuOperand {
  const [, kind, detail, tiedTo, earlyClobber] = /^(.):?(\w*)(?:=(\d+))?(&?)$/.exec(text) ?? [];
  const isValue = kind === "r" || kind === "s";
  return {
    role: detail === "mask" ? "mask" : isValue ? "value" : kind === "m" ? "modifiers" : "other",
    registerClass: isValue ? findClass(detail) : undefined,
    only: kind === "r" || kind === "t" ? "register" : kind === "i" || kind === "m" ? "immediate" : undefined,
    typeIndex: kind === "t" ? Number(detail) : undefined,
    tiedTo: tiedTo === undefined ? undefined : Number(tiedTo),
    earlyClobber: earlyClobber === "&",
  };
}

let shapes: string[] | undefined;
const opcodes = new Map<string, GpuOpcode | undefined>();

function readOpcode(name: string): GpuOpcode | undefined {
  const row = tables.opcodes.rowsOf(name).at(0);
  if (!row) return undefined;
  shapes ??= tables.opcodeShapes.lines();
  const [traits, format, defCount, operands, defs, uses] = shapes[Number(row[0])].split("\t");
  return {
    traits: Number(traits) | (/^G_(AMDGPU|SI)_/.test(name) ? Trait.targetGeneric : 0),
    format: Number(format),
    defCount: Number(defCount),
    operands: words(operands).map(parseOperand),
    implicitDefs: words(defs).map(register),
    implicitUses: words(uses).map(register),
  };
}

export function findOpcode(name: string): GpuOpcode | undefined {
  const known = opcodes.get(name);
  if (known || opcodes.has(name)) return known;
  return opcodes.set(name, readOpcode(name)).get(name);
}

export function opcodeNamed(name: string): GpuOpcode {
  const opcode = findOpcode(name);
  if (!opcode) throw new Error(`there is no instruction ${name}`);
  return opcode;
}

/** Whether the instruction has any of these `Format` bits. */
export function hasFormat({ opcode }: { readonly opcode: string }, formats: number): boolean {
  return (opcodeNamed(opcode).format & formats) !== 0;
}
