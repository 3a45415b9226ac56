// Reads the inputs that a function was given, wherever in it they are needed.
import { GenericBuilder, resultType, type Result } from "../../../codegen/global-isel/generic-builder.ts";
import { objectOffsetFlags } from "../../../codegen/global-isel/translate/addresses.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import { s32, s64, type LowLevelType } from "../../../codegen/mir/low-level-type.ts";
import type { VirtualRegister } from "../../../codegen/mir/registers.ts";
import { alignTo } from "../../../ir/data-layout.ts";
import { isKernel } from "../function-kinds.ts";
import { infoOf } from "../machine/function-info.ts";
import { classNamed, type GpuRegister } from "../machine/registers.ts";
import { explicitArgumentOffset, inputTypes, type Input, type InputPlace } from "./inputs.ts";

/** Declares that a register holds an input. Its copy is made when it is first read. */
export function declareLiveIn(fn: MachineFunction, register: GpuRegister): VirtualRegister {
  const copy = fn.newRegister(classNamed(`${register.file}_${register.bits}`));
  fn.liveIns.set(register, copy);
  return copy;
}

function liveInValue(
  { fn, debugLocation }: GenericBuilder,
  register: GpuRegister,
  type: LowLevelType,
): VirtualRegister {
  let copy = fn.liveIns.get(register);
  if (!copy) (copy = declareLiveIn(fn, register)).type = type;
  if (!copy.definition?.block) {
    new GenericBuilder(fn.entry)
      .moveTo(fn.entry, fn.entry.instructions.first)
      .copy(copy, register).debugLocation = debugLocation;
    fn.entry.addLiveIn(register);
  }
  return copy;
}

export function readPlace(
  builder: GenericBuilder,
  result: Result,
  { register, mask }: InputPlace,
): VirtualRegister {
  if (!register) return builder.undefined(result);
  let value = liveInValue(builder, register, resultType(result));
  if (mask === undefined) return builder.copyOf(result, value);
  value.type ??= s32;
  const shift = Math.log2(mask & -mask);
  if (shift > 0) value = builder.op("G_LSHR", s32, [value, builder.constant(s32, shift)]);
  return builder.op("G_AND", result, [value, builder.constant(s32, mask >>> shift)]);
}

export function implicitArgumentOffset(fn: MachineFunction): number {
  const { values, subtarget } = infoOf(fn);
  return alignTo(values.explicitKernArgSize, subtarget.isHsa ? 8 : 4) + explicitArgumentOffset(fn.ir);
}

/** An input that the function has declared it does not need is undefined. */
export function readInput(
  builder: GenericBuilder,
  input: Input,
  result: Result = inputTypes[input],
): VirtualRegister {
  const { fn } = builder;
  const place = infoOf(fn).inputs.get(input);
  if (place) return readPlace(builder, result, place);
  if (input === "kernargSegmentPtr") return builder.constant(result, 0);
  if (input !== "implicitArgPtr" || !isKernel(fn.ir.callingConvention)) return builder.undefined(result);
  const segment = readInput(builder, "kernargSegmentPtr", builder.register(inputTypes.kernargSegmentPtr));
  return builder.op(
    "G_PTR_ADD",
    result,
    [segment, builder.constant(s64, implicitArgumentOffset(fn))],
    objectOffsetFlags,
  );
}
