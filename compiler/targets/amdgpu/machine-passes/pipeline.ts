// The passes that follow the IR translator, in order.
import { combine } from "../../../codegen/global-isel/combiner.ts";
import { allocate } from "../../../codegen/machine-passes/allocator.ts";
import { orderBlocks } from "../../../codegen/machine-passes/block-order.ts";
import { eliminatePhis, lowerTwoAddress } from "../../../codegen/machine-passes/leave-ssa.ts";
import { recomputeLiveIns } from "../../../codegen/machine-passes/live-ranges.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isGraphics } from "../function-kinds.ts";
import { isVector } from "../machine/classes.ts";
import { infoOf } from "../machine/function-info.ts";
import { finaliseSelection } from "../select/finalise.ts";
import { legalise } from "../select/legalise/legalise.ts";
import { selectBanks } from "../select/register-banks.ts";
import { selectInstructions } from "../select/select.ts";
import type { Subtarget } from "../subtarget.ts";
import { lowerControlFlow, restoresLanes } from "./exec-mask.ts";
import { foldOperands } from "./fold-operands.ts";
import { lowerFrame } from "./frame.ts";
import { padHazards } from "./hazards.ts";
import { applyMemoryModel } from "./memory-model.ts";
import { expandPseudos } from "./pseudos/expand-pseudos.ts";
import { allocatableRegisterOf, scalarFile, vectorFile } from "./register-files.ts";
import { lowerScalarSpills } from "./scalar-spills.ts";
import { insertWaits } from "./wait-counts.ts";

export interface MachinePass {
  readonly name: string;
  readonly aliases?: readonly string[];
  readonly run: (fn: MachineFunction) => void;
}

/** Passes that know the instructions of only some subtargets. */
function restricted(
  isKnown: (subtarget: Subtarget) => boolean,
  passes: readonly MachinePass[],
): MachinePass[] {
  return passes.map((pass) => ({
    ...pass,
    run(fn) {
      const { subtarget } = infoOf(fn);
      if (!isKnown(subtarget))
        throw new UnsupportedError(
          `code for the processor '${subtarget.processor}' with these features (there is gfx90a)`,
        );
      if (isGraphics(fn.ir.callingConvention))
        throw new UnsupportedError(`code for the calling convention ${fn.ir.callingConvention}`);
      pass.run(fn);
    },
  }));
}

const isGfx90a = (subtarget: Subtarget): boolean =>
  subtarget.processor === "gfx90a" &&
  subtarget.wavefrontSize === 64 &&
  !subtarget.has("tgsplit") &&
  !subtarget.usesFlatScratch;

/** A copy to a vector register must wait until the block has all its lanes back. */
function leavePhis(fn: MachineFunction): void {
  eliminatePhis(fn, ({ instructions }, result) => {
    const restore = isVector(result) ? [...instructions].findLast(restoresLanes) : undefined;
    return restore ? restore.next : instructions.first;
  });
}

function allocateVectors(fn: MachineFunction): void {
  allocate(fn, vectorFile(fn));
  for (const register of fn.liveIns.keys()) fn.liveIns.set(register, undefined);
  fn.renumberRegisters();
  fn.noVRegs = true;
  recomputeLiveIns(fn, allocatableRegisterOf);
}

function allocateScalars(fn: MachineFunction): void {
  allocate(fn, scalarFile(fn));
  for (const [register, copy] of fn.liveIns) if (copy && !isVector(copy)) fn.liveIns.set(register, undefined);
  fn.renumberRegisters();
  recomputeLiveIns(fn, allocatableRegisterOf);
}

export const machinePasses: readonly MachinePass[] = [
  { name: "amdgpu-prelegalizer-combiner", run: combine },
  ...restricted(
    (subtarget) => subtarget.has("gfx9-insts"),
    [
      { name: "legalizer", run: legalise },
      { name: "amdgpu-postlegalizer-combiner", run: combine },
      { name: "regbankselect", aliases: ["amdgpu-regbankselect"], run: selectBanks },
      { name: "instruction-select", run: selectInstructions },
      { name: "finalize-isel", run: finaliseSelection },
    ],
  ),
  ...restricted(isGfx90a, [
    { name: "si-fold-operands", run: foldOperands },
    { name: "block-placement", run: (fn) => orderBlocks(fn, "S_BRANCH") },
    { name: "si-lower-control-flow", run: lowerControlFlow },
    { name: "phi-node-elimination", run: leavePhis },
    { name: "twoaddressinstruction", run: lowerTwoAddress },
    { name: "sgpr-regalloc", run: allocateScalars },
  ]),
  ...restricted(
    (subtarget) => subtarget.wavefrontSize === 64 && !subtarget.usesFlatScratch,
    [
      { name: "si-lower-sgpr-spills", run: lowerScalarSpills },
      { name: "vgpr-regalloc", run: allocateVectors },
      { name: "prologepilog", run: lowerFrame },
    ],
  ),
  { name: "postrapseudos", aliases: ["post-ra-pseudos"], run: expandPseudos },
  ...restricted(isGfx90a, [
    { name: "si-memory-legalizer", run: applyMemoryModel },
    { name: "si-insert-waitcnts", run: insertWaits },
    { name: "post-RA-hazard-rec", run: padHazards },
  ]),
];
