// Moves values to and from the registers and stack slots that they were assigned.
import { extensionOf, type Assignment } from "../../../codegen/global-isel/calls/assignment.ts";
import { joinParts, splitIntoParts } from "../../../codegen/global-isel/calls/parts.ts";
import { intrinsicOperand, type GenericBuilder } from "../../../codegen/global-isel/generic-builder.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import { pointer, s32, scalar, type LowLevelType } from "../../../codegen/mir/low-level-type.ts";
import {
  implicitUse,
  MemoryFlag,
  type MemoryBase,
  type MemoryOperand,
} from "../../../codegen/mir/operands.ts";
import { typeOf, type PhysicalRegister, type VirtualRegister } from "../../../codegen/mir/registers.ts";
import { alignmentAt } from "../../../ir/sizes.ts";
import type { Value } from "../../../ir/value.ts";
import { infoOf } from "../machine/function-info.ts";
import { physical } from "../machine/registers.ts";
import { AddressSpace } from "../subtarget.ts";

export const privatePointer: LowLevelType = pointer(AddressSpace.private, 32);
export const stackAlignment = 16;

export function privateMemory(
  flags: number,
  type: LowLevelType,
  baseAlign: number,
  base?: MemoryBase,
  offset = 0,
): MemoryOperand {
  return { flags, type, base, offset, baseAlign, addressSpace: AddressSpace.private };
}

/** The piece's own register, if it fits one part as it is. */
function partRegisters(
  builder: GenericBuilder,
  { piece: { register }, locations }: Assignment,
  type: LowLevelType,
): VirtualRegister[] {
  const own = typeOf(register);
  if (locations.length === 1 && (own.isPointer ? scalar(own.bits) : own) === type) return [register];
  return locations.map(() => builder.register(type));
}

/** A stack slot has a machine type, which is a pointer only if the whole argument is made of pointers. */
function slotType({ piece, partType, placeType }: Assignment): LowLevelType {
  const { addressSpace } = typeOf(piece.register);
  if (addressSpace !== undefined && !piece.isMember) return pointer(addressSpace, partType.bits);
  return partType.isVector ? placeType : partType;
}

interface Slot {
  readonly address: VirtualRegister;
  readonly base: MemoryBase;
  readonly offset: number;
}

/** A slot in the area where this function's own arguments arrived. */
export function incomingSlot(
  builder: GenericBuilder,
  size: number,
  offset: number,
  isImmutable = true,
): Slot {
  const object = builder.fn.frame.addFixedObject(size, alignmentAt(stackAlignment, offset), {
    offset,
    isImmutable,
  });
  return {
    address: builder.op("G_FRAME_INDEX", privatePointer, [{ kind: "stack", object }]),
    base: { kind: "stack", object },
    offset: 0,
  };
}

/** Makes the slots above the stack pointer, where a callee's arguments go. */
function outgoingSlots(builder: GenericBuilder): (size: number, offset: number) => Slot {
  const { stackPtrOffsetReg, subtarget } = infoOf(builder.fn);
  let top: VirtualRegister | undefined;
  return (_, offset) => {
    builder.fn.frame.maxAlignment = Math.max(builder.fn.frame.maxAlignment, 4);
    top ??= builder.op(subtarget.usesFlatScratch ? "COPY" : "G_AMDGPU_WAVE_ADDRESS", privatePointer, [
      stackPtrOffsetReg,
    ]);
    return {
      address: builder.op("G_PTR_ADD", privatePointer, [top, builder.constant(s32, offset)]),
      base: { kind: "pseudo", name: "stack" },
      offset,
    };
  };
}

export function receive(
  builder: GenericBuilder,
  assignment: Assignment,
  noteRegister: (register: PhysicalRegister) => void,
): void {
  const { piece, placeType, partType, locations, copySize } = assignment;
  if (copySize !== undefined)
    return void builder.copy(
      piece.register,
      incomingSlot(builder, copySize, locations[0] as number, false).address,
    );
  const parts = partRegisters(builder, assignment, placeType);
  locations.forEach((location, index) => {
    if (typeof location === "number") {
      const { address, base } = incomingSlot(builder, partType.bytes, location);
      builder.load(
        parts[index],
        address,
        privateMemory(
          MemoryFlag.load | MemoryFlag.invariant,
          slotType(assignment),
          alignmentAt(stackAlignment, location),
          base,
        ),
      );
      return;
    }
    noteRegister(location);
    if (placeType.bits < 32) builder.op("G_TRUNC", parts[index], [builder.copyOf(s32, location)]);
    else builder.copy(parts[index], location);
  });
  if (parts[0] !== piece.register) joinParts(builder, piece.register, parts, extensionOf(piece));
}

function widen(
  builder: GenericBuilder,
  part: VirtualRegister,
  type: LowLevelType,
  { piece }: Assignment,
): VirtualRegister {
  if (typeOf(part).bits >= type.bits) return part;
  const extension = extensionOf(piece);
  return builder.op(extension, extension === "G_ANYEXT" ? type : builder.register(type), [part]);
}

function sendInRegister(
  builder: GenericBuilder,
  register: PhysicalRegister,
  part: VirtualRegister,
  assignment: Assignment,
): void {
  let value = widen(builder, part, assignment.placeType, assignment);
  if (typeOf(value).bits < 32) value = builder.op("G_ANYEXT", s32, [value]);
  if (physical(register).file === "sgpr") {
    // Nothing says that the value is the same in every lane.
    if (typeOf(value) !== s32)
      value = builder.op(typeOf(value).isPointer ? "G_PTRTOINT" : "G_BITCAST", s32, [value]);
    value = builder.op("G_INTRINSIC_CONVERGENT", s32, [intrinsicOperand("llvm.amdgcn.readfirstlane"), value]);
  }
  builder.copy(register, value);
}

function knownAlignment(pointer: Value | undefined): number {
  if (pointer?.kind === "alloca" || pointer?.kind === "variable") return pointer.align || 1;
  const address =
    pointer?.kind === "expression" && pointer.opcode === "inttoptr" ? pointer.operand(0) : undefined;
  return address?.kind === "int" ? alignmentAt(2 ** 32, Number(address.value)) : 1;
}

function sendCopy(
  builder: GenericBuilder,
  { piece, locations }: Assignment,
  size: number,
  { address, base, offset }: Slot,
): void {
  const align = piece.attributes.get("align") ?? 4;
  const type = scalar(8 * size);
  const { addressSpace = 0 } = typeOf(piece.register);
  builder.emit("G_MEMCPY", [], [address, piece.register, builder.constant(s32, size), 0]).memory = [
    privateMemory(
      MemoryFlag.store | MemoryFlag.dereferenceable,
      type,
      Math.max(align, base.kind === "stack" ? alignmentAt(stackAlignment, locations[0] as number) : 1),
      base,
      offset,
    ),
    {
      flags: MemoryFlag.load | MemoryFlag.dereferenceable,
      type,
      base: piece.value && { kind: "value", value: piece.value },
      offset: 0,
      baseAlign: Math.max(align, knownAlignment(piece.value)),
      addressSpace,
    },
  ];
}

/** Registers are written last, just before `user`, which is told to read them. */
export function send(
  builder: GenericBuilder,
  assignments: readonly Assignment[],
  user: MachineInstruction,
  slotAt = outgoingSlots(builder),
): void {
  const delayed: (() => void)[] = [];
  for (const assignment of assignments) {
    const { piece, partType, placeType, locations, copySize } = assignment;
    if (copySize !== undefined) {
      sendCopy(builder, assignment, copySize, slotAt(copySize, locations[0] as number));
      continue;
    }
    const parts = partRegisters(builder, assignment, partType);
    if (parts[0] !== piece.register) splitIntoParts(builder, parts, piece.register, extensionOf(piece));
    locations.forEach((location, index) => {
      if (typeof location !== "number") {
        user.add(implicitUse(location));
        delayed.push(() => sendInRegister(builder, location, parts[index], assignment));
        return;
      }
      const { address, base, offset } = slotAt(partType.bytes, location);
      const memory = privateMemory(
        MemoryFlag.store,
        slotType(assignment),
        alignmentAt(stackAlignment, location),
        base,
        offset,
      );
      builder.store(widen(builder, parts[index], placeType, assignment), address, memory);
    });
  }
  for (const write of delayed) write();
}
