// Instruction selection by graphs: each block is built, simplified, legalised, selected and ordered in turn.
import { reversePostOrder } from "../../analysis/control-flow.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { Instruction } from "../../ir/instruction.ts";
import type { Branch } from "../../ir/instructions/control.ts";
import type { Value } from "../../ir/value.ts";
import { UnsupportedError } from "../../passes/pass.ts";
import type { MachineFunction } from "../mir/function.ts";
import { MachineInstruction } from "../mir/instruction.ts";
import { def, use } from "../mir/operands.ts";
import type { VirtualRegister } from "../mir/registers.ts";
import { emitBlock, type Selector } from "./emit.ts";
import type { Graph } from "./graph.ts";
import { legaliseTypes } from "./legalise/types.ts";
import type { Node } from "./node.ts";
import { rewrite } from "./rewrite.ts";
import type { Legality, Phase, RuleSet } from "./rules.ts";
import { BlockBuilder, type Translator } from "./translate/block-builder.ts";
import { FunctionState, isUsedOutside } from "./translate/function-state.ts";
import { translateIntrinsic } from "./translate/intrinsics.ts";
import { translateLoad, translateStore } from "./translate/memory.ts";
import { translateOperation } from "./translate/operations.ts";

export interface GraphRules<Target extends Legality> {
  /** Simplifications, which run after each step. */
  readonly combines: RuleSet<Target>;
  /** What to do about operations on packs that the target lacks. */
  readonly unrolling: RuleSet<Target>;
  /** What to do about the other operations that it lacks. */
  readonly lowering: RuleSet<Target>;
  /** `lowering` and then `combines`. */
  readonly final: RuleSet<Target>;
}

/** By block, the registers that its successors' phis take from it for values that have none of their own. */
type PhiInputs = Map<BasicBlock, Map<Value, VirtualRegister[]>>;

function translateBranch({ condition, successors, parent }: Branch, builder: BlockBuilder): Node[] {
  const { graph, state, translator, optimises } = builder;
  let [taken, other] = successors;
  if (condition && taken !== other) {
    const isInverted = taken === parent.next;
    if (isInverted) [taken, other] = [other, taken];
    translator.jump(
      state.blocks.get(taken)!,
      isInverted ? graph.not(builder.nodeOf(condition)) : builder.nodeOf(condition),
      builder,
    );
    translator.jump(state.blocks.get(other)!, undefined, builder);
  } else if (taken !== parent.next || !optimises)
    translator.jump(state.blocks.get(taken)!, undefined, builder);
  return [];
}

function translate(instruction: Instruction, builder: BlockBuilder): Node[] {
  const translated =
    builder.translator.translate(instruction, builder) ?? translateOperation(instruction, builder);
  if (translated) return translated;
  if (instruction.kind === "load") return translateLoad(instruction, builder);
  if (instruction.kind === "store") return translateStore(instruction, builder);
  if (instruction.kind === "br") return translateBranch(instruction, builder);
  const intrinsic = instruction.kind === "call" ? instruction.intrinsic : undefined;
  const pieces =
    instruction.kind === "call" && intrinsic
      ? translateIntrinsic(instruction, intrinsic, builder)
      : undefined;
  if (pieces) return pieces;
  throw new UnsupportedError(
    intrinsic ? `the intrinsic ${intrinsic}` : `the instruction '${instruction.kind}'`,
    instruction,
  );
}

function exportArguments(builder: BlockBuilder, entry: BasicBlock): void {
  const { state } = builder;
  for (const [argument, pieces] of builder.translator.translateArguments(builder)) {
    builder.values.set(argument, pieces);
    if (builder.optimises && !isUsedOutside(argument, entry)) continue;
    const registers = state.newRegisters(argument.type);
    state.registers.set(argument, registers);
    builder.graph.order = 1;
    builder.export(argument, registers);
  }
}

function exportPhiInputs(builder: BlockBuilder, block: BasicBlock): Map<Value, VirtualRegister[]> {
  const { state } = builder;
  const inputs = new Map<Value, VirtualRegister[]>();
  for (const phi of [...new Set(block.successors)].flatMap((successor) => successor.phis)) {
    const value = phi.hasUses ? phi.valueFrom(block) : undefined;
    if (!value || state.registers.has(value) || inputs.has(value)) continue;
    inputs.set(value, state.newRegisters(value.type));
    builder.export(value, inputs.get(value)!);
  }
  return inputs;
}

function buildBlock(builder: BlockBuilder, block: BasicBlock, phiInputs: PhiInputs): Graph {
  const { graph, state } = builder;
  if (block.isEntry) exportArguments(builder, block);
  let order = 1;
  for (const instruction of block) {
    graph.origin = instruction;
    graph.order = order++;
    if (instruction.isTerminator) phiInputs.set(block, exportPhiInputs(builder, block));
    graph.order = order;
    if (instruction.kind === "phi" || state.stackObjects.has(instruction)) continue;
    builder.values.set(instruction, translate(instruction, builder));
    const registers = state.registers.get(instruction);
    if (registers) builder.export(instruction, registers);
  }
  return graph;
}

function legalise<Target extends Legality>(
  built: Graph,
  target: Target,
  rules: GraphRules<Target>,
  optimises: boolean,
): Graph {
  let graph = built;
  const apply = (set: RuleSet<Target>, phase: Phase): void =>
    rewrite(set, { graph, target, phase, optimises });
  const retype = (): void => {
    const before = graph;
    graph = legaliseTypes(graph, target);
    if (graph !== before) apply(rules.combines, "typed");
  };
  apply(rules.combines, "built");
  retype();
  if (graph.has(({ type }) => type.isVector)) {
    apply(rules.unrolling, "typed");
    retype();
  }
  apply(rules.lowering, "lowered");
  apply(rules.final, "lowered");
  return graph;
}

function addPhis({ blocks, registers }: FunctionState, phiInputs: PhiInputs): void {
  for (const [block, machineBlock] of blocks) {
    const first = machineBlock.instructions.first;
    for (const phi of block.phis) {
      const entries = [...new Map(phi.incoming.map((entry) => [entry.block, entry.value]))];
      registers.get(phi)?.forEach((register, part) => {
        const inputs = entries.flatMap(([from, value]) => [
          use((registers.get(value) ?? phiInputs.get(from)!.get(value)!)[part]),
          { kind: "block", block: blocks.get(from)! } as const,
        ]);
        machineBlock.insert(new MachineInstruction("PHI", [def(register), ...inputs]), first);
      });
    }
  }
}

/** Fills an empty machine function. Every block of its IR must be reachable. */
export function selectFunction<Target extends Legality & Selector & Translator>(
  machineFunction: MachineFunction,
  target: Target,
  rules: GraphRules<Target>,
  optimises: boolean,
): void {
  const state = new FunctionState(machineFunction, target);
  const phiInputs: PhiInputs = new Map();
  for (const block of reversePostOrder(machineFunction.ir)) {
    const graph = buildBlock(new BlockBuilder(state, target, optimises), block, phiInputs);
    const machineBlock = state.blocks.get(block)!;
    emitBlock(legalise(graph, target, rules, optimises), target, machineBlock);
    for (const successor of block.successors) machineBlock.addSuccessor(state.blocks.get(successor)!);
  }
  addPhis(state, phiInputs);
}
