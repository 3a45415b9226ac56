import { asConstantInt } from "../../../ir/constants.ts";
import type { GetElementPtr } from "../../../ir/instructions/memory.ts";
import { elementType, type Type } from "../../../ir/types.ts";
import { MachineFlag } from "../../mir/instruction.ts";
import { scalar, type LowLevelType } from "../../mir/low-level-type.ts";
import { typeOf, type VirtualRegister } from "../../mir/registers.ts";
import type { GenericBuilder, Result } from "../generic-builder.ts";
import { flagsOf } from "./flags.ts";
import type { Translator } from "./translator.ts";

/** The flags of a G_PTR_ADD that stays within one object. */
export const objectOffsetFlags: number = MachineFlag.nuw | MachineFlag.inbounds;

function offsetTypeFor(builder: GenericBuilder, pointer: LowLevelType): LowLevelType {
  return pointer.withElement(scalar(builder.fn.ir.parent.dataLayout.indexBits(pointer.addressSpace)));
}

/** The address of a part of the object that `base` points to. */
export function addressWithin(
  builder: GenericBuilder,
  base: VirtualRegister,
  offset: number,
): VirtualRegister {
  if (offset === 0) return base;
  const result = builder.register(typeOf(base));
  return builder.op(
    "G_PTR_ADD",
    result,
    [base, builder.constant(offsetTypeFor(builder, typeOf(base)), offset)],
    objectOffsetFlags,
  );
}

export function translateAddress(translator: Translator, address: GetElementPtr): void {
  const { builder, layout } = translator;
  const type = translator.typeFor(address.type);
  const offsetType = offsetTypeFor(builder, type);
  const flags = flagsOf(address);
  const spread = (value: VirtualRegister): VirtualRegister =>
    type.isVector && !typeOf(value).isVector ? builder.splat(type.withElement(typeOf(value)), value) : value;
  let base = spread(translator.registerOf(address.pointer));
  let pending = 0n;
  const addPending = (result: () => Result): void => {
    const constant = builder.constant(offsetType, pending);
    base = builder.op(
      "G_PTR_ADD",
      result(),
      [base, constant],
      pending >= 0n && flags & MachineFlag.nusw ? flags | MachineFlag.nuw : flags,
    );
    pending = 0n;
  };

  let current: Type | undefined;
  for (const index of address.indices) {
    const field = current?.kind === "struct" ? Number(asConstantInt(index)?.value) : 0;
    const outer = current;
    current = outer ? elementType(outer, field)! : address.sourceType;
    const stride = BigInt(outer?.kind === "vector" ? layout.storeSize(current) : layout.allocSize(current));
    if (outer?.kind === "struct") pending += BigInt(layout.structLayout(outer).offsets[field]);
    else if (index.kind === "int") pending = BigInt.asIntN(64, pending + stride * index.signedValue);
    else {
      if (pending !== 0n) addPending(() => type);
      let offset = translator.registerOf(index);
      if (typeOf(offset) !== offsetType) offset = builder.resize("G_SEXT", offsetType, spread(offset));
      const scaleFlags = (flags & MachineFlag.nuw) | (flags & MachineFlag.nusw ? MachineFlag.nsw : 0);
      if (stride !== 1n)
        offset = builder.op("G_MUL", offsetType, [offset, builder.constant(offsetType, stride)], scaleFlags);
      base = builder.op("G_PTR_ADD", type, [base, offset], flags);
    }
  }
  if (pending !== 0n) addPending(() => translator.registerOf(address));
  else builder.copy(translator.registerOf(address), base);
}
