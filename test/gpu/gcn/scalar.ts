// The instructions that run once for the whole wave: arithmetic, control flow and waits.
import { computation, relation } from "./arithmetic.ts";
import { special, type Instruction, type Operand } from "./syntax.ts";
import { asRegisters, bitsOf, decode, signatureOf, type Type } from "./values.ts";
import { exec, vcc, type Step, type Wave } from "./wave.ts";

const branchConditions: Record<string, (wave: Wave) => boolean> = {
  s_branch: () => true,
  s_setpc_b64: () => true,
  s_cbranch_scc0: (wave) => !wave.scc,
  s_cbranch_scc1: (wave) => wave.scc,
  s_cbranch_vccz: (wave) => wave.read(vcc) === 0n,
  s_cbranch_vccnz: (wave) => wave.read(vcc) !== 0n,
  s_cbranch_execz: (wave) => wave.read(exec) === 0n,
  s_cbranch_execnz: (wave) => wave.read(exec) !== 0n,
};

const controls: Record<string, (wave: Wave, instruction: Instruction) => void> = {
  s_endpgm: (wave) => (wave.state = "ended"),
  s_barrier: (wave) => (wave.state = "at barrier"),
  s_nop: (wave, { operands }) => (wave.clock += Number(bitsOf(wave, operands[0]))),
  s_getpc_b64: (wave, { operands }) => wave.write(asRegisters(operands[0]), BigInt(wave.pc)),
  s_swappc_b64(wave, { operands }) {
    const target = Number(bitsOf(wave, operands[1]));
    wave.write(asRegisters(operands[0]), BigInt(wave.pc));
    wave.pc = target;
  },
  s_waitcnt(wave, { flags, operands }) {
    if (operands.length > 0) throw new Error("write the counters by name");
    wave.waitUntil("vector", Number(flags.get("vmcnt") ?? Infinity));
    for (const queue of ["local", "scalar"] as const)
      wave.waitUntil(queue, Number(flags.get("lgkmcnt") ?? Infinity));
  },
  s_set_gpr_idx_on(wave, { operands, flags }) {
    wave.write({ kind: "scalar", first: special.m0, count: 1 }, bitsOf(wave, operands[0]) & 255n);
    wave.indexed = flags.get("gpr_idx")!.split(",");
  },
  s_set_gpr_idx_off: (wave) => (wave.indexed = []),
};

const leavesScc = /^(mov|mul|mul_hi|brev|ff1|flbit|sext|pack_ll|cselect|bfm)$/;
const setsSccOnOverflow = /^(add|sub|addc|subb)$/;

function readSources(wave: Wave, operands: readonly Operand[], type: Type): bigint[] {
  return operands.map((operand) => BigInt(decode(bitsOf(wave, operand, 0, type), type)));
}

function comparison(stem: string, type: Type, operands: readonly Operand[]): Step {
  const holds = stem.startsWith("bitcmp")
    ? (value: bigint, bit: bigint) =>
        ((value >> (bit & BigInt(type.width - 1))) & 1n) === BigInt(stem.at(-1)!)
    : relation(stem.replace("cmp_", ""));
  return (wave) => {
    const [a, b] = readSources(wave, operands, type);
    wave.scc = holds(a, b);
  };
}

function savingExec(stem: string, type: Type, [destination, source]: readonly Operand[]): Step {
  const compute = computation(stem, type, type);
  return (wave) => {
    const [mask, saved] = readSources(wave, [source, exec], type);
    wave.write(asRegisters(destination), saved);
    wave.write(exec, BigInt(compute([mask, saved])));
    wave.scc = wave.read(exec) !== 0n;
  };
}

function arithmetic(
  stem: string,
  source: Type,
  result: Type,
  [destination, ...operands]: readonly Operand[],
): Step {
  const compute = computation(stem, source, result);
  return (wave) => {
    const [a, b] = readSources(wave, operands, source);
    const exact = BigInt(compute(stem === "bfe" ? [a, b, b >> 16n] : [a, b, BigInt(wave.scc)]));
    const stored = BigInt(decode(exact, result));
    wave.write(asRegisters(destination), stored);
    if (setsSccOnOverflow.test(stem)) wave.scc = stored !== exact;
    else if (stem === "min" || stem === "max") wave.scc = stored !== b;
    else if (!leavesScc.test(stem)) wave.scc = stored !== 0n;
  };
}

/** `s_addk_i32 s0, K` means `s_add_i32 s0, s0, K`, with K in 16 bits. */
function withoutShortForm(instruction: Instruction): Instruction {
  const [, name, letter] = /^s_(mov|add|mul|cmp)k_.*([iu])32$/.exec(instruction.mnemonic) ?? [];
  const [register, short] = instruction.operands;
  if (!name || short.kind !== "integer") return instruction;
  const constant: Operand = {
    kind: "integer",
    value: letter === "i" ? BigInt.asIntN(16, short.value) : short.value,
  };
  const operands = name === "add" || name === "mul" ? [register, register, constant] : [register, constant];
  return { ...instruction, mnemonic: instruction.mnemonic.replace("k_", "_"), operands };
}

export function scalarStep(instruction: Instruction): Step {
  const { mnemonic, operands } = withoutShortForm(instruction);
  if (mnemonic in controls) return (wave) => controls[mnemonic](wave, instruction);
  if (mnemonic in branchConditions) {
    return (wave) => {
      if (branchConditions[mnemonic](wave)) wave.pc = Number(bitsOf(wave, operands[0]));
    };
  }
  const { stem, source, result } = signatureOf(mnemonic);
  if (/^(cmp_|bitcmp)/.test(stem)) return comparison(stem, source, operands);
  if (stem.endsWith("_saveexec")) return savingExec(stem.replace("_saveexec", ""), source, operands);
  return arithmetic(stem, source, result, operands);
}
