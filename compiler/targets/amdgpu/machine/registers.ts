// AMDGPU's registers. The numbered ones follow a rule. registers.tsv has the others, each with its units.
// register-classes.tsv: name, bits, whether allocatable, and members as names or `file:first:last:step`.
import type { PhysicalRegister, Register, RegisterClass } from "../../../codegen/mir/registers.ts";
import { words } from "../../../ir/table-file.ts";
import { listIn, tables } from "./tables.ts";

const fileSizes = { agpr: 256, sgpr: 106, ttmp: 16, vgpr: 1024 } as const;
const firstUnits = { agpr: 0, sgpr: 512, ttmp: 724, vgpr: 756, special: 2804 } as const;

export type FileName = keyof typeof fileSizes;
const fileNames = Object.keys(fileSizes) as FileName[];

export interface GpuRegister extends PhysicalRegister {
  readonly file: FileName | "special";
  /** The number of its first 32-bit register, within its file. */
  readonly index: number;
  /** How many 32-bit registers it covers. */
  readonly count: number;
}

export interface GpuRegisterClass extends RegisterClass {
  readonly id: number;
  readonly members: string;
  readonly files: readonly FileName[];
}

const registers = new Map<string, GpuRegister | undefined>();

function tupleName(file: FileName, index: number, count: number): string {
  return count === 1
    ? file + index
    : Array.from({ length: count }, (_, step) => file + (index + step)).join("_");
}

/** The sizes that tuples come in. */
function isTupleSize(count: number): boolean {
  return count <= 12 || count === 16 || count === 32;
}

/** What the first register of a scalar tuple must be a multiple of. */
export function scalarAlignment(count: number): number {
  return count > 2 ? 4 : count;
}

function numberedRegister(name: string): GpuRegister | undefined {
  const match = /^([sva]gpr|ttmp)(\d+)(?:_(lo|hi)16$)?/.exec(name);
  if (!match) return undefined;
  const [file, index, half] = [match[1] as FileName, Number(match[2]), match[3]];
  const count = half ? 1 : name.split("_").length;
  const isAligned = file === "vgpr" || file === "agpr" || index % scalarAlignment(count) === 0;
  if (!isAligned || !isTupleSize(count) || index + count > fileSizes[file]) return undefined;
  if (!half && name !== tupleName(file, index, count)) return undefined;
  const first = firstUnits[file] + 2 * index + (half === "hi" ? 1 : 0);
  const units = Array.from({ length: half ? 1 : 2 * count }, (_, step) => first + step);
  return { kind: "physical", name, bits: 16 * units.length, units, file, index, count };
}

/** Placeholders have no parts to tell their size by. */
const placeholderBits: Readonly<Record<string, number>> = { private_rsrc_reg: 128, pc_reg: 64, scc: 1 };

function specialRegister(name: string): GpuRegister | undefined {
  const [, whole, half] = /^(.*?)(?:_(lo|hi)16)?$/.exec(name) ?? [];
  const row = tables.registers.rowsOf(whole).at(0);
  if (!row) return undefined;
  const all = words(row[0]).map((unit) => firstUnits.special + Number(unit));
  const units = half ? [all[half === "lo" ? 0 : 1]] : all;
  const bits = half ? 16 : (placeholderBits[name] ?? (units.length > 2 ? 64 : 32));
  return { kind: "physical", name, bits, units, file: "special", index: 0, count: Math.ceil(bits / 32) };
}

export function findRegister(name: string): GpuRegister | undefined {
  if (!registers.has(name)) registers.set(name, numberedRegister(name) ?? specialRegister(name));
  return registers.get(name);
}

export function register(name: string): GpuRegister {
  const found = findRegister(name);
  if (!found) throw new Error(`there is no register ${name}`);
  return found;
}

const tuples = new Map<number, GpuRegister>();

export function tuple(file: FileName, index: number, count = 1): GpuRegister {
  const key = (firstUnits[file] + 2 * index) * 64 + count;
  let found = tuples.get(key);
  if (!found) tuples.set(key, (found = register(tupleName(file, index, count))));
  return found;
}

export const sgpr = (index: number, count = 1): GpuRegister => tuple("sgpr", index, count);
export const vgpr = (index: number, count = 1): GpuRegister => tuple("vgpr", index, count);

export const exec: GpuRegister = register("exec");
export const vcc: GpuRegister = register("vcc");
export const scc: GpuRegister = register("scc");

/** A register that must have been allocated by now. */
export function physical(allocated: Register): GpuRegister {
  if (allocated.kind === "virtual") throw new Error(`%${allocated.id} has no physical register`);
  return allocated as GpuRegister;
}

/** `count` of a register's 32-bit parts, from the one at `first`. */
export function partOf(whole: GpuRegister, first: number, count = 1): GpuRegister {
  if (count === whole.count) return whole;
  if (whole.file !== "special") return tuple(whole.file, whole.index + first, count);
  return register(`${whole.name}_${first === 0 ? "lo" : "hi"}`);
}

export function partsOf(whole: GpuRegister): GpuRegister[] {
  return Array.from({ length: whole.count }, (_, index) => partOf(whole, index));
}

export function isVectorRegister({ file }: GpuRegister): boolean {
  return file === "vgpr" || file === "agpr";
}

/** The name of the sub-register index for `count` 32-bit parts from `first`. */
export function subRegisterName(first: number, count = 1): string {
  return Array.from({ length: count }, (_, step) => `sub${first + step}`).join("_");
}

let indexNames: string[] | undefined;

/** The sub-register indices by LLVM's numbers for them, which some instructions hold as immediates. */
export function subRegisterNames(): readonly string[] {
  return (indexNames ??= ["", ...listIn(tables.names, "subregister")]);
}

export function subRegisterRange(name: string): { first: number; count: number } {
  return { first: Number.parseInt(name.slice("sub".length)), count: name.split("_").length };
}

/** LLVM's order of registers, in which it lists live-ins. */
export function compareRegisters(a: GpuRegister, b: GpuRegister): number {
  const rank = ({ file, count }: GpuRegister): number =>
    file === "special" ? -1 : firstUnits[file] + (count > 1 ? 1e4 : 0);
  return rank(a) - rank(b) || a.count - b.count || a.index - b.index || a.name.localeCompare(b.name);
}

let classes: Map<string | number, GpuRegisterClass> | undefined;

/** By its name in lower case, or by its number. */
export function findClass(key: string | number): GpuRegisterClass | undefined {
  if (!classes) {
    classes = new Map();
    for (const [id, line] of tables.registerClasses.lines().entries()) {
      const [name, bits, allocatable, members] = line.split("\t");
      const files = fileNames.filter((file) => members.includes(`${file}:`));
      const row = { id, name, bits: Number(bits), allocatable: allocatable === "1", members, files };
      classes.set(id, row).set(name.toLowerCase(), row);
    }
  }
  return classes.get(key);
}

export function classNamed(name: string): GpuRegisterClass {
  const found = findClass(name);
  if (!found) throw new Error(`there is no register class ${name}`);
  return found;
}

export function classHasFile(registerClass: RegisterClass, file: FileName): boolean {
  return (registerClass as GpuRegisterClass).files.includes(file);
}

export function classContains(registerClass: RegisterClass, member: GpuRegister): boolean {
  return words((registerClass as GpuRegisterClass).members).some((entry) => {
    if (member.file === "special") return entry === member.name;
    const [file, first, last, step] = entry.split(":");
    const distance = member.index - Number(first);
    const isInRange =
      file === member.file && distance >= 0 && member.index <= Number(last) && distance % Number(step) === 0;
    return isInRange && member.bits === registerClass.bits;
  });
}
