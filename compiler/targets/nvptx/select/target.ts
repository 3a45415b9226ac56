// Joins the parts of NVPTX that the selection graph asks for.
import type { Compilation } from "../../../codegen/backend.ts";
import { sharedCombines } from "../../../codegen/graph/combine/index.ts";
import type { Selected, Selector } from "../../../codegen/graph/emit.ts";
import type { Graph } from "../../../codegen/graph/graph.ts";
import type { Node } from "../../../codegen/graph/node.ts";
import { ruleSet } from "../../../codegen/graph/rules.ts";
import { selectFunction, type GraphRules } from "../../../codegen/graph/select-function.ts";
import type { BlockBuilder, Translator } from "../../../codegen/graph/translate/block-builder.ts";
import { noValue, type ValueType } from "../../../codegen/graph/value-type.ts";
import { MachineFunction, type MachineBlock } from "../../../codegen/mir/function.ts";
import type { RegisterClass } from "../../../codegen/mir/registers.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { GlobalValue } from "../../../ir/globals.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import type { Value } from "../../../ir/value.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { translateArguments } from "../calls/calls.ts";
import { machine } from "../machine/machine.ts";
import { classOfWidth, symbol } from "../machine/opcodes.ts";
import { combines } from "./combines.ts";
import { Nvptx } from "./legality.ts";
import { lowering, unrolling } from "./lowering.ts";
import { packCombines, packLowering } from "./packs.ts";
import { selectNode } from "./select.ts";
import { castAddress, translate } from "./translate.ts";

const rules: GraphRules<Nvptx> = {
  combines: ruleSet(...sharedCombines, combines, packCombines),
  unrolling: ruleSet(unrolling),
  lowering: ruleSet(packLowering, ...lowering),
  final: ruleSet(packCombines, packLowering, ...lowering, ...sharedCombines, combines),
};

class NvptxTarget extends Nvptx implements Selector, Translator {
  readonly optimises: boolean;

  constructor(fn: IrFunction, compilation: Compilation) {
    super(fn, compilation);
    this.optimises = compilation.optLevel > 0 && !fn.attributes.has("optnone");
  }

  registerClass(type: ValueType): RegisterClass {
    return classOfWidth(type.bits);
  }

  select(node: Node, graph: Graph): Selected | Node {
    return selectNode(node, { graph, target: this, phase: "lowered", optimises: this.optimises });
  }

  translateArguments(builder: BlockBuilder): Map<Value, Node[]> {
    return translateArguments(builder, this);
  }

  translate(instruction: Instruction, builder: BlockBuilder): Node[] | undefined {
    return translate(instruction, builder, this);
  }

  addressOf(global: GlobalValue, builder: BlockBuilder): Node {
    if (global.threadLocal)
      throw new UnsupportedError(`the thread-local variable @${global.name}`, builder.graph.origin);
    return symbol(builder.graph, builder.typeOf(global.type), global.name);
  }

  castAddress(pointer: Node, from: number, to: number, builder: BlockBuilder): Node {
    return castAddress(builder, pointer, from, to);
  }

  jump(target: MachineBlock, condition: Node | undefined, builder: BlockBuilder): void {
    builder.graph.node("jump", noValue, condition ? [condition] : [], {
      machine: { kind: "block", block: target },
      effect: builder.terminator(),
    });
  }
}

function refuseStackProtector(fn: IrFunction): void {
  const { attributes } = fn;
  const isArray = (instruction: Instruction): boolean =>
    instruction.kind === "alloca" && instruction.allocatedType.kind === "array";
  const guardsArrays = attributes.has("ssp") || attributes.has("sspstrong");
  if (attributes.has("sspreq") || (guardsArrays && fn.instructions.some(isArray)))
    throw new UnsupportedError("a stack protector", fn);
}

export function selectInstructions(fn: IrFunction, compilation: Compilation): void {
  refuseStackProtector(fn);
  const machineFunction = new MachineFunction(fn, machine);
  const target = new NvptxTarget(fn, compilation);
  selectFunction(machineFunction, target, rules, target.optimises);
  compilation.machineFunctions.set(fn, machineFunction);
}
