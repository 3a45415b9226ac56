// PTX is text, so an instruction's opcode is a template for its line, after its traits: `32|ld.b32 \t$d0, [$a0];`.
//   $dN  result N                        $N   operand N, in a register
//   $iN  the same, or as an immediate    $sN  the same, or as a symbol
//   $aN  operand N as an address         $$   a dollar sign
import type { Graph } from "../../../codegen/graph/graph.ts";
import type { Details, Node } from "../../../codegen/graph/node.ts";
import { noValue, type ValueType } from "../../../codegen/graph/value-type.ts";
import { Trait, type OpcodeDescription } from "../../../codegen/mir/machine.ts";
import type { PhysicalRegister, Register, RegisterClass } from "../../../codegen/mir/registers.ts";

const registerClass = (name: string, bits: number): RegisterClass => ({ name, bits, allocatable: true });

/** In the order of their declarations. Each is named by its registers' prefix. */
export const registerClasses: readonly RegisterClass[] = [
  registerClass("p", 1),
  registerClass("rs", 16),
  registerClass("r", 32),
  registerClass("rd", 64),
  registerClass("rq", 128),
];

export function classOfWidth(bits: number): RegisterClass {
  const found = registerClasses.find((candidate) => candidate.bits === bits);
  if (!found) throw new Error(`no register has ${bits} bits`);
  return found;
}

export function widthOf(register: Register): number {
  return register.kind === "virtual" ? register.registerClass!.bits : register.bits;
}

/** The frame's address as a generic pointer, and as a local one. */
export const stackPointer: PhysicalRegister = { kind: "physical", name: "SP", bits: 64, units: [0] };
export const localStackPointer: PhysicalRegister = { kind: "physical", name: "SPL", bits: 64, units: [1] };

export const registerTypeName = (bits: number): string => (bits === 1 ? "pred" : `b${bits}`);

export interface Placeholder {
  /** Empty for a register. */
  readonly form: "" | "d" | "i" | "s" | "a";
  readonly index: number;
}

export interface Template extends OpcodeDescription {
  /** Text and placeholders, in turn. */
  readonly pieces: readonly (string | Placeholder)[];
  /** The placeholders that are not results. */
  readonly inputs: readonly Placeholder[];
  readonly hasSeveralLines: boolean;
}

const templates = new Map<string, Template>();
/** Inline assembly makes opcodes without end, and one process may compile many modules. */
const maxTemplates = 20_000;

export function templateOf(opcode: string): Template {
  let template = templates.get(opcode);
  if (template) return template;
  const [, traits = "0", text] = /^(?:(\d+)\|)?([^]*)$/.exec(opcode)!;
  const pieces = text.split(/(\$\$|\$[disa]?\d+)/).map((piece, at): string | Placeholder => {
    if (at % 2 === 0 || piece === "$$") return at % 2 === 0 ? piece : "$";
    const form = piece.replace(/[$\d]/g, "") as Placeholder["form"];
    return { form, index: Number(piece.slice(1 + form.length)) };
  });
  const slots = pieces.filter((piece) => typeof piece !== "string");
  const defCount = slots.reduce(
    (count, { form, index }) => (form === "d" ? Math.max(count, index + 1) : count),
    0,
  );
  template = {
    // The operands are checked against the placeholders, in machine.ts.
    traits: Number(traits) | Trait.variadic,
    defCount,
    operands: [],
    implicitDefs: [],
    implicitUses: [],
    pieces,
    inputs: slots.filter(({ form }) => form !== "d"),
    hasSeveralLines: text.includes("\n"),
  };
  if (templates.size >= maxTemplates) templates.clear();
  templates.set(opcode, template);
  return template;
}

export const opcodeOf = (text: string, traits = 0): string => `${traits}|${text}`;

export const effectful: number = Trait.sideEffects | Trait.load | Trait.store;
export const jumping: number = Trait.terminator | Trait.branch | Trait.barrier;
export const jumpOpcode: string = opcodeOf("bra.uni \t$s0;", jumping);
export const branchOpcode: string = opcodeOf("@$0 bra \t$s1;", Trait.terminator | Trait.branch);

/** Text that a template holds as it is. */
export const verbatim = (text: string): string => text.replaceAll("$", "$$$$");

/** `count` placeholders such as `$d0, $d1`. */
export function placeholders(form: string, count: number, first = 0): string {
  return Array.from({ length: count }, (_, index) => `$${form}${first + index}`).join(", ");
}

export function symbol(graph: Graph, type: ValueType, name: string): Node {
  return graph.node("symbol", type, [], { text: name });
}

/** An instruction that is chosen already. Its operands are not, yet. */
export function ptx(
  graph: Graph,
  type: ValueType,
  text: string,
  operands: Node[] = [],
  details: Details = {},
): Node {
  return graph.node("machine", type, operands, { ...details, text });
}

/** An instruction that has only an effect. */
export function statement(
  graph: Graph,
  text: string,
  effect: Details["effect"],
  operands: Node[] = [],
  traits = effectful,
): Node {
  return ptx(graph, noValue, text, operands, { effect, traits });
}
