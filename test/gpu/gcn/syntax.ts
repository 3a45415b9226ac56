// One line of gfx90a assembly as data.

/** Special registers have the numbers that the hardware gives them. */
export const special = { flat_scratch: 102, vcc: 106, m0: 124, exec: 126 } as const;
export const firstAccumulator = 256;
/** The high words of the flat addresses that mean local and private memory. */
export const apertures = { shared: 0x1_0000, private: 0x2_0000 } as const;

export interface Registers {
  readonly kind: "scalar" | "vector";
  readonly first: number;
  readonly count: number;
}

export type Operand = (
  | Registers
  | { readonly kind: "integer"; readonly value: bigint }
  | { readonly kind: "float"; readonly value: number }
  | { readonly kind: "name"; readonly text: string }
) & { readonly modifiers?: readonly ("neg" | "abs" | "sext")[] };

export interface Instruction {
  readonly text: string;
  /** Without the encoding's suffix. */
  readonly mnemonic: string;
  readonly operands: readonly Operand[];
  /** `glc`, `offset:4` and `vmcnt(0)` alike. */
  readonly flags: ReadonlyMap<string, string>;
}

const bareFlags = new Set(["glc", "slc", "offen", "clamp"]);

function parseRegisters(text: string): Registers | undefined {
  const [, file, single, from = single, to = single] = /^([sva])(?:(\d+)|\[(\d+):(\d+)\])$/.exec(text) ?? [];
  if (file) {
    const first = Number(from) + (file === "a" ? firstAccumulator : 0);
    return { kind: file === "s" ? "scalar" : "vector", first, count: Number(to) - Number(from) + 1 };
  }
  const [, name, half] = /^(flat_scratch|vcc|m0|exec)(?:_(lo|hi))?$/.exec(text) ?? [];
  if (!name) return undefined;
  const first = special[name as keyof typeof special] + Number(half === "hi");
  return { kind: "scalar", first, count: half || name === "m0" ? 1 : 2 };
}

const modifierSyntax = { neg: /^-([^\d].*)$|^neg\((.*)\)$/, abs: /^\|(.*)\|$/, sext: /^sext\((.*)\)$/ };

function parseOperand(text: string): Operand {
  for (const modifier of ["neg", "abs", "sext"] as const) {
    const match = modifierSyntax[modifier].exec(text);
    if (!match) continue;
    const inner = parseOperand(match[1] ?? match[2]);
    return { ...inner, modifiers: [...(inner.modifiers ?? []), modifier] };
  }
  if (/^-?(\d+|0x[\da-f]+)$/.test(text)) return { kind: "integer", value: parseInteger(text) };
  if (/^-?\d+\.\d+$/.test(text)) return { kind: "float", value: Number(text) };
  const aperture = /^src_(shared|private)_base$/.exec(text)?.[1] as keyof typeof apertures | undefined;
  if (aperture) return { kind: "integer", value: BigInt(apertures[aperture]) << 32n };
  return parseRegisters(text) ?? { kind: "name", text };
}

export function parseInteger(text: string): bigint {
  return text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text);
}

export function parseInstruction(text: string): Instruction {
  const [mnemonic, ...words] = text.split(/,?\s+/);
  const operands: Operand[] = [];
  const flags = new Map<string, string>();
  for (const word of words) {
    const flag = /^(\w+):(.+)$/.exec(word) ?? /^(\w+cnt|gpr_idx)\((.*)\)$/.exec(word);
    if (flag) flags.set(flag[1], flag[2]);
    else if (bareFlags.has(word)) flags.set(word, "");
    else operands.push(parseOperand(word));
  }
  return { text, mnemonic: mnemonic.replace(/_(e32|e64|sdwa)$/, ""), operands, flags };
}
