// Where a function finds its own arguments.
import { Assigner, piecesOf, type ArgumentPiece } from "../../../codegen/global-isel/calls/assignment.ts";
import type { GenericBuilder, Result } from "../../../codegen/global-isel/generic-builder.ts";
import type { Translator } from "../../../codegen/global-isel/translate/translator.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { s64 } from "../../../codegen/mir/low-level-type.ts";
import { MemoryFlag } from "../../../codegen/mir/operands.ts";
import { typeOf, type VirtualRegister } from "../../../codegen/mir/registers.ts";
import { splitValue } from "../../../codegen/value-pieces.ts";

import type { Argument } from "../../../ir/function.ts";
import { alignmentAt } from "../../../ir/sizes.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import { infoOf } from "../machine/function-info.ts";
import { isEntryPoint, isGraphics, isKernel } from "../function-kinds.ts";
import {
  calleeInputs,
  inputTypes,
  packedWorkItemId,
  wantedInputs,
  workGroupIds,
  workItemIds,
  type Input,
} from "./inputs.ts";
import { kernelLayout, segmentAlignment, type KernelArgument } from "./kernel-arguments.ts";
import { sgpr, vgpr } from "../machine/registers.ts";
import { AddressSpace } from "../subtarget.ts";
import { argumentConvention } from "./conventions.ts";
import { declareLiveIn } from "./input-values.ts";
import { fitsResultRegisters, resultAddresses } from "./results.ts";
import { privatePointer, receive } from "./transfers.ts";

type ArgumentRegisters = readonly (readonly VirtualRegister[])[];

/** Hands out the scalar registers that the hardware fills before an entry point starts. */
class PreloadedRegisters {
  count = 0;
  private readonly fn: MachineFunction;
  private readonly wanted: ReadonlySet<Input>;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.wanted = wantedInputs(fn.ir);
  }

  /** `declares` is off for registers that are only set aside. */
  add(inputs: readonly Input[], declares = true): void {
    for (const input of inputs.filter((candidate) => this.wanted.has(candidate))) {
      const register = sgpr(this.count, inputTypes[input].bits / 32);
      this.count += register.count;
      infoOf(this.fn).inputs.set(input, { register });
      if (declares) declareLiveIn(this.fn, register);
    }
  }

  addWorkItemIds(): void {
    const { inputs, subtarget } = infoOf(this.fn);
    const isPacked = subtarget.has("packed-tid") && this.wanted.has("workItemIDY");
    workItemIds.forEach((id, axis) => {
      if (!this.wanted.has(id)) return;
      inputs.set(id, isPacked ? packedWorkItemId(vgpr(0), axis) : { register: vgpr(axis) });
      if (axis === 0 || !isPacked) declareLiveIn(this.fn, vgpr(axis)).type = inputTypes[id];
    });
  }

  addSystemInputs(): void {
    const { subtarget } = infoOf(this.fn);
    if (
      subtarget.has("user-sgpr-init16-bug") &&
      subtarget.wavefrontSize === 32 &&
      isKernel(this.fn.ir.callingConvention)
    ) {
      // These processors must be asked for at least 16 registers.
      while (this.count + workGroupIds.filter((id) => this.wanted.has(id)).length < 16)
        declareLiveIn(this.fn, sgpr(this.count++));
    }
    if (!subtarget.has("architected-sgprs")) this.add(workGroupIds);
    this.add(["privateSegmentWaveByteOffset"]);
  }
}

function loadKernelArgument(
  builder: GenericBuilder,
  segment: VirtualRegister,
  { argument, offset }: KernelArgument,
  registers: readonly VirtualRegister[],
): void {
  const segmentType = typeOf(segment);
  const addressAt = (result: Result, at: number): VirtualRegister =>
    builder.op("G_PTR_ADD", result, [segment, builder.constant(s64, at)]);
  if (argument.attributes.has("byref")) {
    if (typeOf(registers[0]) === segmentType) addressAt(registers[0], offset);
    else builder.op("G_ADDRSPACE_CAST", registers[0], [addressAt(builder.register(segmentType), offset)]);
    return;
  }
  splitValue(argument.type, builder.fn.ir.parent.dataLayout).forEach((piece, index) => {
    builder.load(registers[index], addressAt(builder.register(segmentType), offset + piece.offset), {
      flags: MemoryFlag.load | MemoryFlag.dereferenceable | MemoryFlag.invariant,
      type: typeOf(registers[index]),
      base: { kind: "pseudo", name: "constant-pool" },
      offset: 0,
      baseAlign: alignmentAt(alignmentAt(segmentAlignment, offset), piece.offset),
      addressSpace: AddressSpace.constant,
    });
  });
}

function lowerKernelArguments({ fn, entry }: Translator, registers: ArgumentRegisters): void {
  const { inputs, values } = infoOf(fn);
  const preloaded = new PreloadedRegisters(fn);
  preloaded.add(["privateSegmentBuffer", "dispatchPtr", "queuePtr"]);
  preloaded.add(["kernargSegmentPtr"], false);
  const segmentRegister = inputs.get("kernargSegmentPtr")?.register;
  const segment = segmentRegister && entry.copyOf(inputTypes.kernargSegmentPtr, segmentRegister);
  if (segmentRegister) {
    fn.liveIns.set(segmentRegister, segment);
    entry.block.addLiveIn(segmentRegister);
  }
  preloaded.add(["dispatchID", "flatScratchInit"]);
  const { args, size, align } = kernelLayout(fn.ir);
  Object.assign(values, {
    explicitKernArgSize: size,
    maxKernArgAlign: Math.max(align, values.maxKernArgAlign),
  });
  args.forEach((place, index) => {
    if (segment && place.argument.hasUses) loadKernelArgument(entry, segment, place, registers[index]);
  });
  preloaded.addWorkItemIds();
  preloaded.addSystemInputs();
}

const pixelInputCount = 16;

/** The inputs that the hardware does not supply to a pixel shader, since it never reads them. */
function skippedPixelInputs(fn: MachineFunction, assigner: Assigner): Set<Argument> {
  const { values } = infoOf(fn);
  const skipped = new Set<Argument>();
  if (fn.ir.callingConvention !== "amdgpu_ps") return skipped;
  const perLane = fn.ir.args.filter(({ attributes }) => !attributes.has("inreg")).slice(0, pixelInputCount);
  perLane.forEach((argument, index) => {
    if (argument.hasUses) values.psInputEnable |= 1 << index;
    else if (!(values.psInputAddr & (1 << index))) skipped.add(argument);
  });
  values.psInputAddr |= values.psInputEnable;
  // The hardware hangs unless one way of interpolating is on.
  if (
    (values.psInputAddr & 0x7f) === 0 ||
    ((values.psInputAddr & 0xf) === 0 && values.psInputAddr & (1 << 11))
  ) {
    assigner.reserve(vgpr(0, 2));
    values.psInputAddr |= 1;
    values.psInputEnable |= 1;
  }
  return skipped;
}

function reserveCalleeInputs(fn: MachineFunction, assigner: Assigner): void {
  const { subtarget, scratchRSrcReg } = infoOf(fn);
  const wanted = wantedInputs(fn.ir);
  if (!subtarget.usesFlatScratch) assigner.reserve(scratchRSrcReg);
  for (const [input, { register }] of calleeInputs) {
    if (!register || (register.file === "sgpr" && !wanted.has(input))) continue;
    assigner.reserve(register);
    if (register.file === "sgpr") declareLiveIn(fn, register);
  }
}

export function lowerArguments(translator: Translator, registers: ArgumentRegisters): void {
  const { fn, entry, layout } = translator;
  const { callingConvention: convention, args, returnType, context } = fn.ir;
  if (isKernel(convention)) return lowerKernelArguments(translator, registers);
  const { subtarget, values } = infoOf(fn);
  const assigner = new Assigner(argumentConvention(convention, subtarget), layout);
  const preloaded = new PreloadedRegisters(fn);
  preloaded.add(subtarget.system === "amdpal" ? [] : ["implicitBufferPtr", "flatScratchInit"]);
  for (let index = 0; index < preloaded.count; index++) assigner.reserve(sgpr(index));

  const pieces: ArgumentPiece[] = [];
  if (!fitsResultRegisters(translator, convention, returnType, fn.ir.returnAttributes)) {
    const register = fn.newRegister(privatePointer);
    resultAddresses.set(fn, register);
    pieces.push({
      type: context.pointer(AddressSpace.private),
      register,
      attributes: fn.ir.returnAttributes,
    });
  }
  const skipped = skippedPixelInputs(fn, assigner);
  args.forEach((argument, index) => {
    if (skipped.has(argument)) for (const register of registers[index]) entry.undefined(register);
    else pieces.push(...piecesOf(argument.type, registers[index], argument.attributes, layout));
  });
  if (!isGraphics(convention)) reserveCalleeInputs(fn, assigner);
  const assignments = assigner.assign(pieces);
  if (!assignments) throw new UnsupportedError("more arguments than a shader has registers for");
  entry.next = entry.block.instructions.first;
  for (const assignment of assignments)
    receive(entry, assignment, (register) => entry.block.addLiveIn(register));
  entry.next = undefined;
  if (isEntryPoint(convention)) {
    while (!assigner.isFree(sgpr(preloaded.count))) preloaded.count++;
    values.numWaveDispatchSGPRs = preloaded.count;
    while (!assigner.isFree(vgpr(values.numWaveDispatchVGPRs))) values.numWaveDispatchVGPRs++;
    preloaded.addSystemInputs();
  }
  values.bytesInStackArgArea = assigner.stackSize;
}
