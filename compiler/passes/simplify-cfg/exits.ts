// Gives a function one `ret` and one `resume`.
import { appendTo } from "../../analysis/collections.ts";
import type { BasicBlock } from "../../ir/basic-block.ts";
import type { IrFunction } from "../../ir/function.ts";
import { Branch, Phi } from "../../ir/instructions/control.ts";
import { Builder } from "../../ir/builder.ts";
import { mergedLocation } from "../editing/merge-locations.ts";
import { endsInDeoptimization } from "./block-shapes.ts";

function mustStayInPlace(block: BasicBlock): boolean {
  const { previous, operands } = block.terminator;
  const call = previous?.kind === "bitcast" ? previous.previous : previous;
  return (
    (call?.kind === "call" && call.tail === "musttail") ||
    endsInDeoptimization(block) ||
    operands.some(({ type }) => type.kind === "token")
  );
}

function mergeInOne(blocks: readonly BasicBlock[]): void {
  const [{ terminator: model, parent: fn }] = blocks;
  const common = fn.addBlock(`common.${model.kind}`, blocks[0]);
  const phi = model.operandCount > 0 ? common.append(new Phi(model.operand(0).type)) : undefined;
  const exit = common.append(model.clone());
  phi?.setName(`${common.name}.op`);
  if (phi) exit.setOperand(0, phi);
  for (const block of blocks) {
    const { terminator } = block;
    phi?.addIncoming(terminator.operand(0), block);
    exit.debugLocation = mergedLocation(fn.context, exit.debugLocation, terminator.debugLocation);
    new Builder(terminator).insert(new Branch(common));
    terminator.erase();
  }
}

export function mergeExits(fn: IrFunction): void {
  const exits = new Map<string, BasicBlock[]>();
  for (const block of fn.blocks) {
    const { kind } = block.terminator;
    if ((kind === "ret" || kind === "resume") && !mustStayInPlace(block)) appendTo(exits, kind, block);
  }
  for (const blocks of exits.values()) if (blocks.length > 1) mergeInOne(blocks);
}
