// Loads an assembly file: its code, its data, and what it says of its kernel.
import { parse as parseYaml } from "yaml";
import { parseInstruction, parseInteger, type Instruction, type Operand } from "./syntax.ts";

/** Every instruction counts as this long, which is the size of those whose addresses the code computes. */
export const instructionSize = 8;
// Each starts just below a multiple of 4 GiB, so that a lost carry shows.
export const codeAddress = 2 ** 33 - 64;
export const dataAddress = 2 ** 34 - 64;

export interface KernelMetadata {
  readonly ".name": string;
  readonly ".args": { ".offset": number; ".size": number; ".value_kind": string }[];
  readonly ".group_segment_fixed_size": number;
  readonly ".kernarg_segment_size": number;
  readonly ".private_segment_fixed_size": number;
  readonly ".uses_dynamic_stack": boolean;
  readonly ".vgpr_count": number;
}

export interface Program {
  readonly instructions: readonly Instruction[];
  readonly data: Buffer;
  readonly entry: number;
  /** The `.amdhsa_` fields. One that is an expression is NaN. */
  readonly descriptor: Readonly<Record<string, number | undefined>>;
  readonly metadata: KernelMetadata;
}

const integerSizes: Record<string, number> = { ".byte": 1, ".short": 2, ".long": 4, ".quad": 8 };
const escapes: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

function unquote(text: string): string {
  return text
    .slice(1, -1)
    .replace(/\\([0-7]{1,3})|\\(.)/g, (_, octal, letter) =>
      octal ? String.fromCharCode(parseInt(octal, 8)) : (escapes[letter] ?? letter),
    );
}

class Loader {
  readonly code: Instruction[] = [];
  readonly data: number[] = [];
  private readonly symbols = new Map<string, number>();
  private readonly pointers: { at: number; expression: string }[] = [];
  private readonly offsetTable = new Map<number, number>();
  private inCode = true;

  read(line: string): void {
    const [, head, rest] = /^(\S*)\s*(.*)$/.exec(line)!;
    if (head.endsWith(":")) {
      const address = this.inCode ? codeAddress + this.code.length * instructionSize : this.dataEnd;
      this.symbols.set(head.slice(0, -1), address);
    } else if (/^\.(text|data|bss|section)$/.test(head)) this.inCode = /(^|\s)\.text/.test(line);
    else if (!head.startsWith(".")) this.code.push(parseInstruction(line));
    else if (!this.inCode) this.readData(head, rest);
  }

  private get dataEnd(): number {
    return dataAddress + this.data.length;
  }

  private readData(directive: string, rest: string): void {
    const [first, second = "0"] = rest.split(/,\s*/);
    const fill = (count: number, byte: number): void => {
      for (let index = 0; index < count; index++) this.data.push(byte);
    };
    if (directive in integerSizes) {
      const isNumber = /^-?\d/.test(first);
      if (!isNumber) this.pointers.push({ at: this.data.length, expression: first });
      this.store(this.data.length, isNumber ? parseInteger(first) : 0n, integerSizes[directive]);
    } else if (directive === ".zero") fill(Number(first), Number(second));
    else if (directive === ".p2align") fill(-this.data.length & (2 ** Number(first) - 1), 0);
    else if (directive === ".ascii" || directive === ".asciz")
      this.data.push(...Buffer.from(unquote(rest) + (directive === ".asciz" ? "\0" : ""), "latin1"));
  }

  private store(at: number, value: bigint, size: number): void {
    for (let byte = 0; byte < size; byte++) this.data[at + byte] = Number((value >> BigInt(8 * byte)) & 255n);
  }

  /** Both halves of a relocation must name the same entry of the global offset table. */
  private tableEntry(address: number): number {
    if (!this.offsetTable.has(address)) {
      this.readData(".p2align", "3");
      this.offsetTable.set(address, this.dataEnd);
      this.store(this.data.length, BigInt(address), 8);
    }
    return this.offsetTable.get(address)!;
  }

  /** The value of `symbol`, `symbol+4` or `symbol@rel32@lo+4`, as written in the literal at `place`. */
  evaluate(expression: string, place = 0): bigint {
    const [, name, relocation, half, addend = "0"] = /^([^@+]+)(?:@(\w+)@(lo|hi))?(?:\+(\d+))?$/.exec(
      expression,
    )!;
    let address = this.symbols.get(name);
    if (address === undefined) throw new Error(`undefined symbol ${name}`);
    if (relocation === "gotpcrel32") address = this.tableEntry(address);
    const value = BigInt(address + Number(addend) - (relocation?.includes("rel") ? place : 0));
    return half ? BigInt.asUintN(32, half === "hi" ? value >> 32n : value) : value;
  }

  link(): Instruction[] {
    for (const { at, expression } of this.pointers) this.store(at, this.evaluate(expression), 8);
    return this.code.map((instruction, index) => {
      const literalPlace = codeAddress + index * instructionSize + 4;
      const resolve = (operand: Operand): Operand =>
        operand.kind === "name" && operand.text !== "off"
          ? { kind: "integer", value: this.evaluate(operand.text, literalPlace) }
          : operand;
      return { ...instruction, operands: instruction.operands.map(resolve) };
    });
  }
}

export function loadProgram(assembly: string, kernel: string): Program {
  const [text, yaml] = assembly.split(/\.(?:end_)?amdgpu_metadata\s/);
  const loader = new Loader();
  for (const line of text.split("\n")) {
    const statement = /^(?:[^;"]|"(?:\\.|[^"])*")*/.exec(line)![0].trim();
    if (statement) loader.read(statement);
  }
  const instructions = loader.link();
  const fields = text.split(`.amdhsa_kernel ${kernel}\n`)[1].split(".end_amdhsa_kernel")[0];
  const kernels: KernelMetadata[] = parseYaml(yaml.trim())["amdhsa.kernels"];
  return {
    instructions,
    data: Buffer.from(loader.data),
    entry: Number(loader.evaluate(kernel)),
    descriptor: Object.fromEntries(
      Array.from(fields.matchAll(/\.amdhsa_(\w+) (.*)/g), ([, name, value]) => [name, Number(value)]),
    ),
    metadata: kernels.find((candidate) => candidate[".name"] === kernel)!,
  };
}
