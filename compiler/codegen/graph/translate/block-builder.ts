// The state of translating one block into a graph: which nodes each value has, and the order of effects.
import { elementAt, type Constant } from "../../../ir/constants.ts";
import type { DataLayout } from "../../../ir/data-layout.ts";
import type { GlobalValue } from "../../../ir/globals.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { addressSpaceOf, elementCount, isAggregate, type Type } from "../../../ir/types.ts";
import { isConstant, isGlobal, type Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import type { MachineBlock } from "../../mir/function.ts";
import { use } from "../../mir/operands.ts";
import type { Register } from "../../mir/registers.ts";
import { Graph } from "../graph.ts";
import { fromRegisters, registerTypes, toRegisters } from "../legalise/parts.ts";
import type { Effect, Node } from "../node.ts";
import { intType, noValue, valueTypeOf, type ValueType } from "../value-type.ts";
import type { FunctionState } from "./function-state.ts";
import { translateExpression } from "./operations.ts";

/** The parts of translation that only a target can do. */
export interface Translator {
  /** The pieces of each of the function's arguments that is used. */
  translateArguments(builder: BlockBuilder): Map<Value, Node[]>;
  /** An instruction's pieces, or undefined to leave it to the shared translation. */
  translate(instruction: Instruction, builder: BlockBuilder): Node[] | undefined;
  addressOf(global: GlobalValue, builder: BlockBuilder): Node;
  castAddress(pointer: Node, from: number, to: number, builder: BlockBuilder): Node;
  jump(target: MachineBlock, condition: Node | undefined, builder: BlockBuilder): void;
}

export class BlockBuilder {
  readonly state: FunctionState;
  readonly translator: Translator;
  readonly graph: Graph;
  readonly layout: DataLayout;
  readonly optimises: boolean;
  readonly values = new Map<Value, Node[]>();
  /** The last write, if it was one simple store. */
  lastStore: Node | undefined = undefined;
  private step = 0;
  private rank = 0;
  private terminators = 0;

  constructor(state: FunctionState, translator: Translator, optimises: boolean) {
    this.state = state;
    this.translator = translator;
    this.graph = new Graph(state.machineFunction.ir.context);
    this.layout = state.layout;
    this.optimises = optimises;
  }

  typeOf(type: Type): ValueType {
    return valueTypeOf(type, this.layout);
  }

  /** An instruction's own flags, and those that its function assumes of all floating-point values. */
  flagsOf({ flags }: Instruction): number {
    return flags | this.state.target.assumedFlags;
  }

  /** For a load that follows every write so far. */
  read(): Effect {
    return { kind: "read", step: this.step + 1, rank: this.rank++ };
  }

  /** Starts a step that follows everything so far, and gives the effect of its first write. */
  write(): Effect {
    this.step += 2;
    this.lastStore = undefined;
    return this.alongside("write");
  }

  /** For one more access in the last write's step, which may go before or after that step's others. */
  alongside(kind: "read" | "write"): Effect {
    return { kind, step: this.step, rank: this.rank++ };
  }

  terminator(): Effect {
    return { kind: "terminator", step: 0, rank: this.terminators++ };
  }

  piecesOf(value: Value): Node[] {
    let pieces = this.values.get(value);
    if (!pieces) this.values.set(value, (pieces = this.materialize(value)));
    return pieces;
  }

  /** A value that is no aggregate. */
  nodeOf(value: Value): Node {
    return this.piecesOf(value)[0];
  }

  private materialize(value: Value): Node[] {
    const { graph, state } = this;
    if (isConstant(value)) return this.constant(value);
    const object = state.stackObjects.get(value);
    if (object) {
      const details = { text: String(object.offset), index: object.align };
      const generic = graph.node("frame", intType(this.layout.pointerBits()), [], details);
      return [this.translator.castAddress(generic, 0, addressSpaceOf(value.type), this)];
    }
    const registers = state.registers.get(value);
    if (!registers) throw new UnsupportedError(`an operand of kind '${value.kind}'`, graph.origin);
    let next = 0;
    const read = (type: ValueType): Node =>
      graph.node("register", type, [], { index: registers[next].id, machine: use(registers[next++]) });
    return state
      .pieceTypes(value.type)
      .map((type) => fromRegisters(graph, registerTypes(type, state.target).map(read), type));
  }

  private constant(constant: Constant): Node[] {
    const { graph } = this;
    if (isGlobal(constant)) return [this.translator.addressOf(constant, this)];
    if (constant.kind === "expression") return [translateExpression(constant, this)];
    if (constant.kind === "undef" || constant.kind === "poison")
      return this.state.pieceTypes(constant.type).map((type) => graph.undef(type));
    const members = Array.from({ length: elementCount(constant.type) }, (_, index) =>
      this.piecesOf(elementAt(constant, index)!),
    ).flat();
    if (isAggregate(constant.type)) return members;
    const type = this.typeOf(constant.type);
    if (type.isVector) return [graph.build(type, members)];
    return [
      graph.constant(
        type,
        constant.kind === "int" ? constant.value : constant.kind === "float" ? constant.bits : 0n,
      ),
    ];
  }

  /** A pointer, or a vector of them, in another address space. */
  castAddress(pointer: Value, type: Type): Node {
    const { graph, translator } = this;
    const lanes = graph
      .lanes(this.nodeOf(pointer))
      .map((lane) => translator.castAddress(lane, addressSpaceOf(pointer.type), addressSpaceOf(type), this));
    return graph.build(this.typeOf(type), lanes);
  }

  /** Leaves a value in registers, for other blocks to read. */
  export(value: Value, registers: readonly Register[]): void {
    const parts = this.piecesOf(value).flatMap((piece) => toRegisters(this.graph, piece, this.state.target));
    parts.forEach((part, index) =>
      this.copyTo(registers[index], part, { kind: "export", step: 0, rank: this.rank++ }),
    );
  }

  /** `isOverwritten` says that something else writes the register later, so the value cannot live in it. */
  copyTo(register: Register, value: Node, effect: Effect, isOverwritten = false): void {
    this.graph.node("export", noValue, [value], {
      machine: use(register),
      effect,
      index: Number(isOverwritten),
    });
  }
}
