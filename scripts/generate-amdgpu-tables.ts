// Writes compiler/targets/amdgpu/tables/ from what amdgpu-probe.cpp finds in the installed LLVM.
// The columns are described in the modules that read them: opcodes.ts, registers.ts and subtarget.ts.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { llvmTool } from "../bench/setup.ts";
import { Trait } from "../compiler/codegen/mir/machine.ts";
import { words } from "../compiler/ir/table-file.ts";
import { packagePath } from "../support/package-path.ts";

function probe(): string[][] {
  const folder = mkdtempSync(join(tmpdir(), "amdgpu-probe-"));
  const program = join(folder, "probe");
  const flags = execaSync(llvmTool("llvm-config"), ["--cxxflags", "--ldflags", "--libs"]).stdout.split(/\s+/);
  execaSync("c++", ["-w", packagePath("scripts/amdgpu-probe.cpp"), ...flags.filter(Boolean), "-o", program]);
  const { stdout } = execaSync(program, { maxBuffer: 1 << 30 });
  rmSync(folder, { recursive: true });
  return stdout.split("\n").map((line) => line.split("\t"));
}

const facts = probe();
const rowsOf = (kind: string): string[][] =>
  facts.filter((row) => row[0] === kind).map((row) => row.slice(1));

type Rows = readonly (readonly (string | number)[])[];
const linesOf = (rows: Rows): string[] => rows.map((row) => `${row.join("\t")}\n`);
const pathOf = (name: string): string => packagePath(`compiler/targets/amdgpu/tables/${name}.tsv`);

/** For a table whose rows are known by their numbers. */
const writeInOrder = (name: string, rows: Rows): void => writeFileSync(pathOf(name), linesOf(rows).join(""));
/** For a table that is searched by its first column. */
const write = (name: string, rows: Rows): void => writeFileSync(pathOf(name), linesOf(rows).sort().join(""));

const OperandType = { immediate: 1, register: 2, firstGeneric: 6, genericImmediate: 12, modifiers: 45 };

function operandText(fact: string): string {
  const [code, wave64Class, wave32Class, tiedTo, earlyClobber] = fact.split(":");
  const type = Number(code);
  const constraints = (tiedTo === "-1" ? "" : `=${tiedTo}`) + (earlyClobber === "-1" ? "" : "&");
  if (wave64Class) {
    const isLaneMask = wave64Class.includes("_64") && wave32Class.includes("_32");
    const name = isLaneMask ? "mask" : wave64Class.replace("_Align2", "").toLowerCase();
    return `${type === OperandType.register ? "r" : "s"}:${name}${constraints}`;
  }
  if (type >= OperandType.firstGeneric && type < OperandType.genericImmediate)
    return `t:${type - OperandType.firstGeneric}`;
  if (type === OperandType.modifiers) return "m";
  return (type === OperandType.immediate || type === OperandType.genericImmediate ? "i" : "?") + constraints;
}

function writeOpcodes(): void {
  const shapes = new Map<string, number>();
  // MIR has no use for an encoding of another instruction. Image instructions are their own encodings.
  const kept = rowsOf("opcode").filter(
    ([name, isPseudo]) => isPseudo === "1" || /^IMAGE_|^V_ILLEGAL$/.test(name),
  );
  const rows = kept.map(([name, , traits, format, defCount, operands, defs, uses]) => {
    const bits = words(traits).reduce((all, trait) => all | Trait[trait as keyof typeof Trait], 0);
    const implicit = [defs, uses].map((registers) => registers.trim().toLowerCase());
    const shape = [bits, format, defCount, words(operands).map(operandText).join(" "), ...implicit].join(
      "\t",
    );
    if (!shapes.has(shape)) shapes.set(shape, shapes.size);
    return [name, shapes.get(shape) ?? 0];
  });
  write("opcodes", rows);
  writeInOrder(
    "opcode-shapes",
    [...shapes.keys()].map((shape) => [shape]),
  );
}

const numbered = /^([sva]gpr|ttmp)(\d+)((?:_\1\d+)*|_lo16|_hi16)$/;

/** Writes the numbered registers of one file and size as `file:first:last:step`. */
function membersText(names: readonly string[]): string {
  const starts = new Map<string, number[]>();
  const special = names.filter((name) => {
    const match = numbered.exec(name);
    if (match) starts.set(match[1], [...(starts.get(match[1]) ?? []), Number(match[2])]);
    return !match;
  });
  const ranges = [...starts].map(([file, all]) => {
    const sorted = [...new Set(all)].sort((a, b) => a - b);
    return [file, sorted[0], sorted.at(-1), (sorted[1] ?? sorted[0] + 1) - sorted[0]].join(":");
  });
  return [...ranges, ...special].join(" ");
}

function writeRegisters(): void {
  const special = rowsOf("register")
    .map(([name, units]) => [name.toLowerCase(), units.trim()])
    .filter(([name]) => !numbered.test(name) && !/16$|^ttmp/.test(name));
  write("registers", special);
  const classes = rowsOf("class").map(([name, bits, allocatable, members]) => [
    name,
    bits,
    allocatable,
    membersText(words(members.toLowerCase())),
  ]);
  writeInOrder("register-classes", classes);
  const vocabularies = ["mask", "target-index", "operand-flag", "memory-flag", "subregister"];
  write(
    "names",
    vocabularies.map((kind) => [kind, rowsOf(kind).join(" ").toLowerCase()]),
  );
}

writeOpcodes();
writeRegisters();
write(
  "processors",
  rowsOf("processor").map(([name, features]) => [name, features.trim()]),
);
