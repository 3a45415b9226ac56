// Marks each divergent branch of a structured function with the intrinsics that save and restore the exec mask.
import {
  dominatorsOf,
  loopsOf,
  postOrder,
  successorsOf,
  type Dominators,
} from "../../../analysis/control-flow.ts";
import { reachableFrom } from "../../../analysis/graph.ts";
import type { Loop } from "../../../analysis/loop-forest.ts";
import type { BasicBlock } from "../../../ir/basic-block.ts";
import { Builder } from "../../../ir/builder.ts";
import { constantInt } from "../../../ir/constants.ts";
import type { IrFunction } from "../../../ir/function.ts";
import type { Instruction } from "../../../ir/instruction.ts";
import { Phi } from "../../../ir/instructions/control.ts";
import { ExtractValue } from "../../../ir/instructions/operations.ts";
import type { Type } from "../../../ir/types.ts";
import type { Value } from "../../../ir/value.ts";
import { eraseDeadInstructions } from "../../../passes/editing/dead-code.ts";
import { splitPredecessors } from "../../../passes/editing/split-edges.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { subtargetOf } from "../subtarget.ts";
import { divergenceIn } from "./divergence.ts";

/** A divergent branch, and the blocks that its lanes pass before they are all at `join`. */
interface Divergence {
  readonly branch: Instruction;
  readonly region: Set<BasicBlock>;
  readonly loop: Loop<BasicBlock> | undefined;
}

function describe(block: BasicBlock, dominators: Dominators, loop: Loop<BasicBlock> | undefined): Divergence {
  const branch = block.terminator;
  const [first, second] = block.successors;
  if (
    loop?.header === second &&
    loop.exitingBlocks().every((exiting) => exiting === block) &&
    !loop.contains(first)
  )
    return { branch, region: new Set([block]), loop };
  const region = reachableFrom(first, (from) => successorsOf(from).filter((next) => next !== second));
  const isClosed = [...region].every(
    (inner) => dominators.strictlyDominates(block, inner) && inner.successors.length > 0,
  );
  if (!isClosed) throw new UnsupportedError("divergent control flow that is not structured", branch);
  return { branch, region: region.add(block), loop: undefined };
}

function annotateIf(branch: Instruction, maskType: Type): Value {
  const builder = new Builder(branch);
  const call = builder.intrinsic("llvm.amdgcn.if", [maskType], [branch.operand(0)]);
  branch.setOperand(0, builder.insert(new ExtractValue(call, [0])));
  return builder.insert(new ExtractValue(call, [1]));
}

/** The mask gathers the lanes that have left. */
function annotateLoop(branch: Instruction, loop: Loop<BasicBlock>, maskType: Type): Value {
  const { header } = loop;
  const builder = new Builder(branch);
  const before = header.prepend(new Phi(maskType));
  before.setName("phi.broken");
  const after = builder.intrinsic("llvm.amdgcn.if.break", [maskType], [branch.operand(0), before]);
  for (const from of header.predecessors)
    before.addIncoming(
      from === branch.parent ? after : loop.contains(from) ? before : constantInt(maskType, 0),
      from,
    );
  branch.setOperand(0, builder.intrinsic("llvm.amdgcn.loop", [maskType], [after]));
  return after;
}

/** In structured code, back edges to one header close loops that lie within each other. Each gets its own header. */
function separateLoops(fn: IrFunction): void {
  const dominators = dominatorsOf(fn);
  for (const loop of loopsOf(dominators).innerToOuter()) {
    let { header } = loop;
    for (const latch of loop
      .latches()
      .sort((a, b) => dominators.depth(a) - dominators.depth(b))
      .slice(0, -1)) {
      header = splitPredecessors(
        header,
        header.predecessors.filter((from) => from !== latch),
        ".outer",
      );
    }
  }
}

export function annotateControlFlow(fn: IrFunction): void {
  // Structuring leaves behind the negations of conditions that it did not use after all.
  eraseDeadInstructions(
    fn.instructions.filter(({ kind, sourceOffset }) => kind === "xor" && sourceOffset < 0),
  );
  separateLoops(fn);
  const isDivergent = divergenceIn(fn);
  const dominators = dominatorsOf(fn);
  const loops = loopsOf(dominators);
  const maskType = fn.context.integer(subtargetOf(fn).wavefrontSize);
  const divergences = postOrder(fn)
    .filter((block) => new Set(block.successors).size > 1 && isDivergent(block.terminator))
    .map((block) => describe(block, dominators, loops.loopOf(block)));
  // A block that is made for one branch belongs to every region that the branch is in.
  const madeFor = new Map<BasicBlock, BasicBlock>();
  for (const { branch, region, loop } of divergences) {
    const mask = loop ? annotateLoop(branch, loop, maskType) : annotateIf(branch, maskType);
    let join = branch.successors[loop ? 0 : 1];
    const { predecessors } = join;
    const own = predecessors.filter((from) => region.has(madeFor.get(from) ?? from));
    if (own.length < predecessors.length)
      madeFor.set((join = splitPredecessors(join, own, ".endcf", true)), branch.parent);
    new Builder(join.firstNonPhi).intrinsic("llvm.amdgcn.end.cf", [maskType], [mask]);
  }
}
