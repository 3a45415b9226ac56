// Lays out the stack frame, sets it up and takes it down, and replaces references to its objects with offsets.
// Each lane has a stack of its own. The stack and frame pointers count the bytes of all the lanes together.
import { recomputeLiveIns } from "../../../codegen/machine-passes/live-ranges.ts";
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { StackObject } from "../../../codegen/mir/frame.ts";
import type { MachineBlock, MachineFunction } from "../../../codegen/mir/function.ts";
import { MachineFlag, type MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { unitsLiveBefore, withLiveUnits } from "../../../codegen/mir/liveness.ts";
import type { OperandLike } from "../../../codegen/mir/operands.ts";
import { unsupported } from "../../../codegen/mir/unsupported.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isCalleeSaved } from "../calls/conventions.ts";
import { stackAlignment } from "../calls/transfers.ts";
import { isEntryPoint, maxVectorRegisters } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import {
  exec,
  partsOf,
  physical,
  register,
  sgpr,
  vcc,
  vgpr,
  type GpuRegister,
} from "../machine/registers.ts";
import { maxBufferOffset } from "../select/memory.ts";
import { allocatableRegisterOf } from "./register-files.ts";
import { needsFramePointer, returnsOf, writtenRegisters } from "./scalar-spills.ts";

const lanes = 64;
const maxFrameSize = 2 ** 17 - 16;
const [stackPointer, framePointer] = [sgpr(32), sgpr(33)];

class FrameLowering {
  private readonly fn: MachineFunction;
  private readonly builder: MachineBuilder;
  private readonly isKernel: boolean;
  /** What offsets count from. A kernel's frame is at the bottom of the stack. */
  private readonly base: GpuRegister | 0;
  private readonly saved = new Map<GpuRegister, StackObject>();
  /** The units that are live before the instruction whose stack object is being resolved. */
  private live: ReadonlySet<number> | undefined = undefined;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.builder = new MachineBuilder(fn.entry);
    this.isKernel = isEntryPoint(fn.ir.callingConvention);
    this.base = this.isKernel ? 0 : needsFramePointer(fn) ? framePointer : stackPointer;
  }

  private layOut(): void {
    const { fn, saved } = this;
    const { frame } = fn;
    const { wwmReservedRegs, values } = infoOf(fn);
    const preserved = [...writtenRegisters(fn)].filter(
      (written) => written.file === "vgpr" && (isCalleeSaved(written) || wwmReservedRegs.includes(written)),
    );
    for (const calleeSaved of this.isKernel ? [] : preserved)
      saved.set(calleeSaved, frame.addObject(4, 4, { type: "spill-slot", calleeSaved }));
    if (frame.maxAlignment > stackAlignment && values.bytesInStackArgArea > 0)
      throw new UnsupportedError("stack arguments together with an over-aligned stack object");
    // Saved registers and spills come first, where an instruction's own offset reaches them.
    const rank = ({ calleeSaved, type }: StackObject): number =>
      calleeSaved ? 0 : type === "spill-slot" ? 1 : 2;
    let end = values.bytesInStackArgArea;
    for (const object of frame.objects
      .filter(({ isDead, stackId }) => !isDead && stackId === "default")
      .sort((a, b) => rank(a) - rank(b))) {
      object.offset = alignTo(end, object.align);
      end = object.offset + object.size;
    }
    frame.stackSize =
      alignTo(end, stackAlignment) +
      (this.isKernel || frame.maxAlignment <= stackAlignment ? 0 : frame.maxAlignment);
    frame.isCalleeSavedInfoValid = true;
    if (frame.stackSize > maxFrameSize)
      throw new UnsupportedError(
        `a stack frame of ${frame.stackSize} bytes, where the limit is ${maxFrameSize}`,
      );
  }

  /** A vector register that holds nothing here, and that the function need not preserve. */
  private spareRegister(): GpuRegister {
    const { fn, next } = this.builder;
    const live = this.live ?? unitsLiveBefore(next!);
    for (let index = 0; index < maxVectorRegisters(fn.ir); index++) {
      const candidate = vgpr(index);
      const isUsable = this.isKernel || !isCalleeSaved(candidate) || this.saved.has(candidate);
      if (isUsable && !live.has(candidate.units[0]) && !infoOf(fn).wwmReservedRegs.includes(candidate))
        return candidate;
    }
    throw unsupported("a large stack offset where no vector register is free", this.builder);
  }

  /** `name` is a buffer instruction without its addressing mode. */
  private access(
    name: string,
    data: GpuRegister,
    offset: number,
    base: OperandLike = this.base,
  ): MachineInstruction {
    const { builder } = this;
    const { scratchRSrcReg } = infoOf(this.fn);
    if (scratchRSrcReg.file !== "sgpr") throw unsupported("a stack, outside the HSA and Mesa ABIs", builder);
    const [defs, stored] = name.includes("LOAD") ? [[data], []] : [[], [data]];
    if (offset <= maxBufferOffset)
      return builder.emit(`${name}_OFFSET`, defs, [...stored, scratchRSrcReg, base, offset, 0, 0]);
    const index = defs[0] ?? this.spareRegister();
    builder.emit("V_MOV_B32_e32", [index], [offset]);
    return builder.emit(`${name}_OFFEN`, defs, [...stored, index, scratchRSrcReg, base, 0, 0, 0]);
  }

  private takeAddress(target: GpuRegister, offset: number): void {
    const { builder, base } = this;
    if (base === 0) return void builder.emit("V_MOV_B32_e32", [target], [offset]);
    builder.emit("V_LSHRREV_B32_e64", [target], [Math.log2(lanes), base]);
    if (offset !== 0) builder.emit("V_ADD_U32_e32", [target], [offset, target]);
  }

  private resolve(instruction: MachineInstruction, { offset }: StackObject): void {
    const { opcode } = instruction;
    const data = physical(instruction.register(0));
    this.builder.before(instruction);
    if (opcode === "V_MOV_B32_e32") this.takeAddress(data, offset);
    else if (opcode.endsWith("_OFFEN"))
      this.access(opcode.slice(0, -"_OFFEN".length), data, offset + instruction.immediate(4)).memory =
        instruction.memory;
    else if (/^SI_SPILL_V\d+_/.test(opcode)) {
      partsOf(data).forEach((part, word) =>
        this.access(`BUFFER_${opcode.endsWith("SAVE") ? "STORE" : "LOAD"}_DWORD`, part, offset + 4 * word),
      );
      infoOf(this.fn).values.hasSpilledVGPRs = true;
    } else throw unsupported(`a stack object as an operand of ${opcode}`, instruction);
    instruction.remove();
  }

  /** The hardware gives each wave its offset into the stacks of the whole launch. */
  private startKernel(): void {
    const { fn, builder } = this;
    const { inputs, scratchRSrcReg } = infoOf(fn);
    const waveOffset = inputs.get("privateSegmentWaveByteOffset")?.register;
    const flatBase = inputs.get("flatScratchInit")?.register;
    if ((fn.frame.stackSize === 0 && !fn.frame.hasCalls) || !waveOffset) return;
    if (scratchRSrcReg.file !== "sgpr") throw new UnsupportedError("a stack, outside the HSA and Mesa ABIs");
    builder.moveTo(fn.entry, fn.entry.instructions.first);
    const addOffset = (target: GpuRegister, source: GpuRegister): void => {
      builder.emit("S_ADD_U32", [partsOf(target)[0]], [partsOf(source)[0], waveOffset]);
      builder.emit("S_ADDC_U32", [partsOf(target)[1]], [partsOf(source)[1], 0]);
    };
    if (flatBase) addOffset(register("flat_scr"), flatBase);
    addOffset(scratchRSrcReg, scratchRSrcReg);
    if (fn.frame.hasCalls) builder.emit("S_MOV_B32", [stackPointer], [fn.frame.stackSize * lanes]);
  }

  /** The registers that hold scalars in their lanes are moved whole. VCC is free at both ends of a function. */
  private transferSaved(name: string, isWholeWave: boolean): void {
    const { builder } = this;
    const chosen = [...this.saved].filter(
      ([saved]) => infoOf(this.fn).wwmReservedRegs.includes(saved) === isWholeWave,
    );
    if (chosen.length === 0) return;
    if (isWholeWave) builder.emit("S_OR_SAVEEXEC_B64", [vcc], [-1]);
    for (const [saved, { offset }] of chosen)
      this.access(name, saved, offset, isWholeWave ? stackPointer : this.base);
    if (isWholeWave) builder.emit("S_MOV_B64", [exec], [vcc]);
  }

  private startFunction(): void {
    const { fn, builder } = this;
    const { stackSize, maxAlignment } = fn.frame;
    builder.moveTo(fn.entry, fn.entry.instructions.first);
    this.transferSaved("BUFFER_STORE_DWORD", true);
    while (builder.next && builder.next.flags & MachineFlag["frame-setup"]) builder.next = builder.next.next;
    if (this.base === framePointer) {
      if (maxAlignment > stackAlignment) {
        builder.emit("S_ADD_I32", [framePointer], [stackPointer, (maxAlignment - 1) * lanes]);
        builder.emit("S_AND_B32", [framePointer], [framePointer, -maxAlignment * lanes]);
      } else builder.emit("S_MOV_B32", [framePointer], [stackPointer]);
      builder.emit("S_ADD_I32", [stackPointer], [stackPointer, stackSize * lanes]);
    }
    this.transferSaved("BUFFER_STORE_DWORD", false);
  }

  private endFunction(exit: MachineInstruction): void {
    const { builder } = this;
    let first = exit;
    while (first.previous && first.previous.flags & MachineFlag["frame-destroy"]) first = first.previous;
    builder.before(first);
    this.transferSaved("BUFFER_LOAD_DWORD", false);
    if (this.base === framePointer) builder.emit("S_MOV_B32", [stackPointer], [framePointer]);
    builder.before(exit);
    this.transferSaved("BUFFER_LOAD_DWORD", true);
  }

  private resolveObjects(block: MachineBlock): void {
    for (const [instruction, live] of withLiveUnits(block)) {
      const reference = instruction.operands.find((operand) => operand.kind === "stack");
      this.live = live;
      if (reference) this.resolve(instruction, reference.object);
    }
    this.live = undefined;
  }

  run(): void {
    const { fn } = this;
    this.layOut();
    for (const instruction of fn.instructions)
      if (instruction.opcode.startsWith("ADJCALLSTACK")) instruction.remove();
    if (fn.frame.objects.length + fn.frame.fixedObjects.length > 0)
      for (const block of fn.blocks) this.resolveObjects(block);
    if (this.isKernel) this.startKernel();
    else {
      this.startFunction();
      for (const exit of returnsOf(fn)) this.endFunction(exit);
    }
    recomputeLiveIns(fn, allocatableRegisterOf);
  }
}

export function lowerFrame(fn: MachineFunction): void {
  if (fn.blocks.first) new FrameLowering(fn).run();
}
