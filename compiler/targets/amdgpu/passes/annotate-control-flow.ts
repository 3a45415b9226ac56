// Marks each divergent branch of a structured function with the intrinsics that save and restore the exec mask.
import { dominatorsOf, loopsOf, postOrder, type Dominators } from "../../../analysis/control-flow.ts";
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

interface Divergence {
  readonly branch: Instruction;
  /** Set if the branch is the loop's only way out. */
  readonly loop: Loop<BasicBlock> | undefined;
  /** The block that the lanes which take the branch go to, if they do not go straight to the join. */
  readonly arm: BasicBlock | undefined;
}

/** Describes the divergent branches, inner ones first, and refuses those whose lanes might not meet again. */
function findDivergences(fn: IrFunction, dominators: Dominators): Divergence[] {
  const isDivergent = divergenceIn(fn);
  const loops = loopsOf(dominators);
  // The arm of an inner branch has been checked, so it is stepped over.
  const joins = new Map<BasicBlock, BasicBlock[]>();
  const describe = (block: BasicBlock): Divergence => {
    const {
      terminator: branch,
      successors: [arm, join],
    } = block;
    const loop = loops.loopOf(block);
    if (loop?.header === join && !loop.contains(arm) && loop.exitingBlocks().length === 1)
      return { branch, loop, arm: undefined };
    const region = reachableFrom(arm, (from) =>
      (joins.get(from) ?? from.successors).filter((next) => next !== join),
    );
    const isClosed =
      dominators.strictlyDominates(block, arm) &&
      [...region].every((inner) => dominators.dominates(arm, inner) && inner.successors.length > 0);
    if (!isClosed) throw new UnsupportedError("divergent control flow that is not structured", branch);
    joins.set(block, [join]);
    return { branch, loop: undefined, arm };
  };
  return postOrder(fn)
    .filter((block) => new Set(block.successors).size > 1 && isDivergent(block.terminator))
    .map(describe);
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
  const dominators = dominatorsOf(fn);
  const maskType = fn.context.integer(subtargetOf(fn).wavefrontSize);

  // A block that is made for one branch belongs to every region that the branch is in.
  const madeFor = new Map<BasicBlock, BasicBlock>();
  for (const { branch, arm, loop } of findDivergences(fn, dominators)) {
    const mask = loop ? annotateLoop(branch, loop, maskType) : annotateIf(branch, maskType);
    let join = branch.successors[loop ? 0 : 1];
    const { predecessors } = join;
    const isOwn = (block: BasicBlock): boolean =>
      block === branch.parent || (arm !== undefined && dominators.dominates(arm, block));
    const own = predecessors.filter((from) => isOwn(madeFor.get(from) ?? from));
    if (own.length < predecessors.length)
      madeFor.set((join = splitPredecessors(join, own, ".endcf", true)), branch.parent);
    new Builder(join.firstNonPhi).intrinsic("llvm.amdgcn.end.cf", [maskType], [mask]).debugLocation =
      undefined;
  }
}
