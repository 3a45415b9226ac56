import { DominatorTree } from "../../analysis/dominator-tree.ts";
import { postOrderFrom } from "../../analysis/graph.ts";
import { LoopForest } from "../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { LinkedList } from "../../ir/linked-list.ts";
import { Frame } from "./frame.ts";
import type { MachineInstruction } from "./instruction.ts";
import { LowLevelType } from "./low-level-type.ts";
import { Trait, type FunctionInfo, type Machine, type OpcodeDescription } from "./machine.ts";
import { VirtualRegister, type PhysicalRegister, type Register, type RegisterClass } from "./registers.ts";

export class MachineBlock {
  readonly kind = "machine-block";
  readonly parent: MachineFunction;
  number: number;
  readonly irBlock: BasicBlock | undefined;
  readonly instructions = new LinkedList<MachineInstruction>();
  successors: MachineBlock[] = [];
  predecessors: MachineBlock[] = [];
  /** Out of 2^31, for the successors whose chance is known. */
  readonly probabilities = new Map<MachineBlock, number>();
  liveIns: PhysicalRegister[] = [];
  /** The live lanes of those live-ins that are not live as a whole. */
  readonly liveLanes = new Map<PhysicalRegister, bigint>();
  /** What MIR lists in parentheses after the name, such as `align 4`. */
  attributes: readonly string[] = [];
  previous: MachineBlock | undefined = undefined;
  next: MachineBlock | undefined = undefined;

  constructor(parent: MachineFunction, number: number, irBlock?: BasicBlock) {
    this.parent = parent;
    this.number = number;
    this.irBlock = irBlock;
  }

  /** Inserts or moves an instruction to just before `next`, or to the end. */
  insert(instruction: MachineInstruction, next?: MachineInstruction): MachineInstruction {
    instruction.remove();
    this.instructions.link(instruction, next);
    instruction.block = this;
    for (const operand of instruction.operands) instruction.claim(operand);
    return instruction;
  }

  get firstNonPhi(): MachineInstruction | undefined {
    let at = this.instructions.first;
    while (at?.isPhi) at = at.next;
    return at;
  }

  get firstTerminator(): MachineInstruction | undefined {
    let first: MachineInstruction | undefined;
    for (let at = this.instructions.last; at && this.parent.has(at, Trait.terminator); at = at.previous)
      first = at;
    return first;
  }

  /** Whether control can run off its end into the next block. */
  get fallsThrough(): boolean {
    const { last } = this.instructions;
    return !last || !this.parent.has(last, Trait.barrier);
  }

  /** One end of an edge may have thousands of others, so the shorter list is searched. */
  leadsTo(block: MachineBlock): boolean {
    return this.successors.length < block.predecessors.length
      ? this.successors.includes(block)
      : block.predecessors.includes(this);
  }

  addSuccessor(successor: MachineBlock): void {
    if (this.leadsTo(successor)) return;
    this.successors.push(successor);
    successor.predecessors.push(this);
  }

  removeSuccessor(successor: MachineBlock): void {
    this.successors = this.successors.filter((other) => other !== successor);
    successor.predecessors = successor.predecessors.toSpliced(successor.predecessors.indexOf(this), 1);
    this.probabilities.delete(successor);
  }

  addLiveIn(register: PhysicalRegister): void {
    if (!this.liveIns.includes(register)) this.liveIns.push(register);
  }

  /** Moves `first` and all after it, with the successors, to a new block that follows. No edge joins the two. */
  splitAt(first: MachineInstruction | undefined): MachineBlock {
    const rest = this.parent.addBlock(undefined, this.next);
    for (let at = first, next = at?.next; at; at = next, next = at?.next) rest.insert(at);
    for (const successor of this.successors) {
      this.removeSuccessor(successor);
      rest.addSuccessor(successor);
      for (let phi = successor.instructions.first; phi?.isPhi; phi = phi.next) phi.replaceBlock(this, rest);
    }
    return rest;
  }
}

const successorsOf = (block: MachineBlock): MachineBlock[] => block.successors;

function instructionsIn(blocks: Iterable<MachineBlock>): MachineInstruction[] {
  const all: MachineInstruction[] = [];
  for (const block of blocks) for (let at = block.instructions.first; at; at = at.next) all.push(at);
  return all;
}

export class MachineFunction {
  readonly ir: IrFunction;
  readonly machine: Machine;
  readonly blocks = new LinkedList<MachineBlock>();
  virtualRegisters: VirtualRegister[] = [];
  readonly frame = new Frame();
  /** The registers that hold arguments, each with the virtual register that it is copied to, if any. */
  readonly liveIns = new Map<PhysicalRegister, VirtualRegister | undefined>();
  alignment = 1;
  legalized = false;
  regBankSelected = false;
  selected = false;
  tracksRegLiveness = true;
  isSSA = true;
  noPhis = false;
  noVRegs = false;
  failsVerification = false;
  /** Set where it differs from the calling convention's list. */
  calleeSaved: readonly PhysicalRegister[] | undefined = undefined;
  readonly info: FunctionInfo | undefined;
  private blockCount = 0;

  constructor(ir: IrFunction, machine: Machine) {
    this.ir = ir;
    this.machine = machine;
    this.info = machine.createInfo?.(this);
  }

  get name(): string {
    return this.ir.name;
  }

  get entry(): MachineBlock {
    if (!this.blocks.first) throw new Error(`machine function ${this.name} has no blocks`);
    return this.blocks.first;
  }

  /** A snapshot of every instruction, in order. */
  get instructions(): MachineInstruction[] {
    return instructionsIn(this.blocks);
  }

  /** A snapshot of the instructions that control can reach, each after those that dominate it. */
  get reachableInstructions(): MachineInstruction[] {
    return instructionsIn(this.reversePostOrder);
  }

  /** A new block before `next`, or at the end. */
  addBlock(irBlock?: BasicBlock, next?: MachineBlock): MachineBlock {
    const block = new MachineBlock(this, this.blockCount++, irBlock);
    this.blocks.link(block, next);
    return block;
  }

  renumberBlocks(): void {
    this.blockCount = 0;
    for (const block of this.blocks) block.number = this.blockCount++;
  }

  /** Forgets the virtual registers that nothing mentions, and numbers the rest by their first mention. */
  renumberRegisters(): void {
    const mentioned: VirtualRegister[] = [];
    const mention = (register: Register | undefined): void => {
      if (register?.kind === "virtual" && mentioned[register.id] !== register)
        register.id = mentioned.push(register) - 1;
    };
    this.liveIns.forEach(mention);
    for (const { operands } of this.instructions) {
      for (const operand of operands) if (operand.kind === "register") mention(operand.register);
    }
    this.virtualRegisters = mentioned;
  }

  get reversePostOrder(): MachineBlock[] {
    return this.blocks.size === 1 ? [this.entry] : postOrderFrom(this.entry, successorsOf).reverse();
  }

  findLoops(): LoopForest<MachineBlock> {
    return new LoopForest(this.findDominators(), (block) => block.predecessors);
  }

  findDominators(): DominatorTree<MachineBlock> {
    return new DominatorTree([this.entry], successorsOf);
  }

  newRegister(shape?: LowLevelType | RegisterClass): VirtualRegister {
    const register = new VirtualRegister(this.virtualRegisters.length);
    if (shape instanceof LowLevelType) register.type = shape;
    else register.registerClass = shape;
    this.virtualRegisters.push(register);
    return register;
  }

  describe(opcode: string): OpcodeDescription {
    const description = this.machine.describe(opcode);
    if (!description) throw new Error(`the target has no instruction ${opcode}`);
    return description;
  }

  /** Whether the instruction has any of these `Trait` bits. */
  has(instruction: MachineInstruction, traits: number): boolean {
    return (this.describe(instruction.opcode).traits & traits) !== 0;
  }
}
