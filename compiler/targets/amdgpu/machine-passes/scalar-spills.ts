// Keeps spilt scalar registers, and those that the function must preserve, in the lanes of vector registers.
import { MachineBuilder } from "../../../codegen/mir/builder.ts";
import type { StackObject } from "../../../codegen/mir/frame.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { MachineFlag, type MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { Trait } from "../../../codegen/mir/machine.ts";
import { State, use } from "../../../codegen/mir/operands.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { isCalleeSaved } from "../calls/conventions.ts";
import { stackAlignment } from "../calls/transfers.ts";
import { isEntryPoint, maxVectorRegisters } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { partsOf, physical, sgpr, vgpr, type GpuRegister } from "../machine/registers.ts";

/** The 32-bit registers that the function writes. */
export function writtenRegisters(fn: MachineFunction): Set<GpuRegister> {
  const written = new Set<GpuRegister>();
  for (const { registerOperands } of fn.instructions) {
    for (const { isDef, register } of registerOperands)
      if (isDef && register.kind === "physical") written.add(physical(register));
  }
  return new Set([...written].flatMap((whole) => (whole.file === "special" ? [] : partsOf(whole))));
}

export function returnsOf(fn: MachineFunction): MachineInstruction[] {
  return [...fn.blocks].flatMap(({ instructions: { last } }) =>
    last && fn.has(last, Trait.return) ? last : [],
  );
}

/** Without one, the stack pointer stays where it is and serves in its place. */
export function needsFramePointer({ frame }: MachineFunction): boolean {
  return frame.hasCalls || frame.maxAlignment > stackAlignment;
}

function registersToPreserve(fn: MachineFunction, written: ReadonlySet<GpuRegister>): GpuRegister[] {
  if (isEntryPoint(fn.ir.callingConvention)) return [];
  const pointers = [
    ...(needsFramePointer(fn) ? [sgpr(33)] : []),
    ...(fn.frame.maxAlignment > stackAlignment ? [sgpr(32)] : []),
  ];
  return [
    ...new Set([
      ...pointers,
      ...[...written].filter((register) => register.file === "sgpr" && isCalleeSaved(register)),
    ]),
  ];
}

class Lanes {
  private readonly fn: MachineFunction;
  private readonly written: ReadonlySet<GpuRegister>;
  private readonly places = new Map<unknown, readonly [GpuRegister, number]>();
  private current: GpuRegister | undefined;

  constructor(fn: MachineFunction, written: ReadonlySet<GpuRegister>) {
    this.fn = fn;
    this.written = written;
  }

  /** A callee-saved register, so that its lanes outlive calls. */
  private reserve(): GpuRegister {
    const { wwmReservedRegs } = infoOf(this.fn);
    for (let index = 0; index < maxVectorRegisters(this.fn.ir); index++) {
      const candidate = vgpr(index);
      if (!isCalleeSaved(candidate) || this.written.has(candidate) || wwmReservedRegs.includes(candidate))
        continue;
      wwmReservedRegs.push(candidate);
      return candidate;
    }
    throw new UnsupportedError("more spilt scalar registers than there are lanes for");
  }

  placeOf(key: unknown): readonly [GpuRegister, number] {
    let place = this.places.get(key);
    if (!place) {
      const lane = this.places.size % infoOf(this.fn).subtarget.wavefrontSize;
      if (lane === 0) this.current = this.reserve();
      this.places.set(key, (place = [this.current!, lane]));
    }
    return place;
  }
}

export function lowerScalarSpills(fn: MachineFunction): void {
  if (!fn.blocks.first) return;
  const builder = new MachineBuilder(fn.entry);
  const written = writtenRegisters(fn);
  const lanes = new Lanes(fn, written);
  const save = (register: GpuRegister, key: unknown, state = 0): MachineInstruction => {
    const [holder, lane] = lanes.placeOf(key);
    return builder.emit("SI_SPILL_S32_TO_VGPR", [holder], [use(register, state), lane, holder]);
  };
  const restore = (register: GpuRegister, key: unknown): MachineInstruction =>
    builder.emit("SI_RESTORE_S32_FROM_VGPR", [register], lanes.placeOf(key));

  for (const spill of fn.instructions.filter(({ opcode }) => /^SI_SPILL_S\d+_(SAVE|RESTORE)$/.test(opcode))) {
    const object: StackObject = spill.operand(1, "stack").object;
    builder.before(spill);
    partsOf(physical(spill.register(0))).forEach((part, word) =>
      (spill.opcode.endsWith("SAVE") ? save : restore)(part, `${object.id} ${word}`),
    );
    object.isDead = infoOf(fn).values.hasSpilledSGPRs = true;
    spill.remove();
  }
  fn.isSSA = false;
  const start = fn.entry.instructions.first;
  for (const register of registersToPreserve(fn, written)) {
    builder.moveTo(fn.entry, start);
    save(register, register, State.undef).flags = MachineFlag["frame-setup"];
    for (const exit of returnsOf(fn)) {
      builder.before(exit);
      restore(register, register).flags = MachineFlag["frame-destroy"];
    }
  }
}
