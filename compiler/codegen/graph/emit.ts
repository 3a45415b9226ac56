// Turns a legal graph into machine instructions: selects them, orders them and gives them registers.
import type { MachineBlock } from "../mir/function.ts";
import { MachineInstruction } from "../mir/instruction.ts";
import { def, State, use, type Operand } from "../mir/operands.ts";
import type { Register, RegisterClass } from "../mir/registers.ts";
import type { Graph } from "./graph.ts";
import { Node } from "./node.ts";
import { schedule, Unit, type Anchored } from "./schedule.ts";
import { noValue, type ValueType } from "./value-type.ts";

/** A machine instruction for a node. It defines the node's results, and its other operands are `uses`. */
export interface Selected {
  readonly opcode: string;
  readonly uses: readonly (Node | Operand)[];
  /** Whether it may write a result before it has read every operand. */
  readonly writesEarly?: boolean;
}

export interface Selector {
  registerClass(type: ValueType): RegisterClass;
  /** The node's instruction, or another node that has the same bits. */
  select(node: Node, graph: Graph): Selected | Node;
}

/** One result of a selected node. */
interface Source {
  readonly node: Node;
  readonly result: number;
}

const registerOf = ({ details: { machine } }: Node): Register | undefined =>
  machine?.kind === "register" ? machine.register : undefined;

class BlockEmitter {
  private readonly graph: Graph;
  private readonly selector: Selector;
  private readonly selections = new Map<Node, Selected>();
  private readonly sources = new Map<Node, Source>();
  private readonly units = new Map<Node, Unit<Node>>();
  private readonly registers = new Map<Node, Register[]>();

  constructor(graph: Graph, selector: Selector) {
    this.graph = graph;
    this.selector = selector;
  }

  private sourceOf(node: Node): Source {
    let source = this.sources.get(node);
    if (!source) this.sources.set(node, (source = this.select(node)));
    return source;
  }

  private select(node: Node): Source {
    if (node.op === "result") return { node: this.sourceOf(node.operands[0]).node, result: node.index };
    this.graph.moveTo(node);
    if (node.op === "undef") return { node, result: 0 };
    const isCopy = node.op === "register" || node.op === "export";
    const selected = isCopy
      ? { opcode: "COPY", uses: node.operands }
      : this.selector.select(node, this.graph);
    if (selected instanceof Node) return this.sourceOf(selected);
    this.selections.set(node, selected);
    this.units.set(node, new Unit(node, node.order));
    return { node, result: 0 };
  }

  /** Selects what the roots need, and orders it. */
  order(): Node[] {
    for (const root of this.graph.roots) this.sourceOf(root);
    const anchored: Anchored<Node>[] = [];
    const terminators: Unit<Node>[] = [];
    // The map grows while it is walked, until it holds every instruction that is needed.
    for (const [node, unit] of this.units) {
      for (const input of this.selections.get(node)!.uses) {
        const producer = input instanceof Node && this.units.get(this.sourceOf(input).node);
        if (producer && !unit.inputs.includes(producer)) unit.inputs.push(producer);
      }
      const { effect, access } = node.details;
      if (effect?.kind === "terminator") terminators[effect.rank] = unit;
      else if (effect) anchored.push({ unit, effect, offset: access?.offset ?? 0 });
    }
    return schedule(anchored, terminators);
  }

  /** An instruction whose result is exported defines the export's register itself, and so saves a copy. */
  private claimExports(nodes: readonly Node[]): void {
    for (const node of nodes.filter(({ op }) => op === "export").sort((a, b) => b.id - a.id)) {
      const { node: producer, result } = this.sourceOf(node.operands[0]);
      const claimed = this.registers.get(producer) ?? [];
      if (producer.op !== "register" && producer.op !== "undef" && node.index === 0)
        claimed[result] ??= registerOf(node)!;
      this.registers.set(producer, claimed);
    }
  }

  private operandOf(input: Node | Operand, block: MachineBlock): Operand {
    if (!(input instanceof Node)) return input.kind === "register" ? use(input.register) : input;
    const { node, result } = this.sourceOf(input);
    if (node.op !== "undef")
      return use(node.op === "register" ? registerOf(node)! : this.registers.get(node)![result]);
    // As in LLVM, each use of an undefined value has a register of its own.
    const register = block.parent.newRegister(this.selector.registerClass(input.type));
    block.insert(new MachineInstruction("IMPLICIT_DEF", [def(register)]));
    return use(register);
  }

  private emitNode(node: Node, block: MachineBlock): void {
    const { opcode, uses, writesEarly } = this.selections.get(node)!;
    const defined = node.op === "export" ? [registerOf(node)!] : this.define(node, block);
    const outputs: Operand[] = defined.map((register) => def(register, writesEarly ? State.earlyClobber : 0));
    if (node.op === "export" && this.sourceOf(node.operands[0]).node.op === "undef")
      return void block.insert(new MachineInstruction("IMPLICIT_DEF", outputs));
    const inputs = uses.map((input) => this.operandOf(input, block));
    if (opcode === "COPY" && inputs[0].kind === "register" && inputs[0].register === defined[0]) return;
    block.insert(new MachineInstruction(opcode, outputs.concat(inputs))).origin = node.origin;
  }

  emit(block: MachineBlock): void {
    const nodes = this.order();
    this.claimExports(nodes);
    for (const node of nodes) if (node.op !== "register") this.emitNode(node, block);
  }

  private define(node: Node, { parent }: MachineBlock): Register[] {
    const types = node.details.results ?? (node.type === noValue ? [] : [node.type]);
    const claimed = this.registers.get(node);
    const defined =
      node.details.defines?.slice() ??
      types.map((type, index) => claimed?.[index] ?? parent.newRegister(this.selector.registerClass(type)));
    this.registers.set(node, defined);
    return defined;
  }
}

export function emitBlock(graph: Graph, selector: Selector, block: MachineBlock): void {
  new BlockEmitter(graph, selector).emit(block);
}
