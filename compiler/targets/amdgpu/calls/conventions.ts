// Which registers carry arguments and results, and which survive a call.
import type { ArgumentPiece, Convention } from "../../../codegen/global-isel/calls/assignment.ts";
import { s1, s16, s32, vector } from "../../../codegen/mir/low-level-type.ts";
import { typeOf } from "../../../codegen/mir/registers.ts";
import { scalarBits, scalarType } from "../../../ir/types.ts";
import { isChain, isShader } from "../function-kinds.ts";
import { tuple, type GpuRegister, type FileName } from "../machine/registers.ts";
import type { Subtarget } from "../subtarget.ts";

const ranges = new Map<string, GpuRegister[]>();

function range(file: FileName, first: number, last: number): GpuRegister[] {
  const key = `${file}${first}-${last}`;
  if (!ranges.has(key))
    ranges.set(
      key,
      Array.from({ length: last - first + 1 }, (_, index) => tuple(file, first + index)),
    );
  return ranges.get(key)!;
}

/** Only here does a piece lose its IR type. */
function breakDown(
  subtarget: Subtarget,
  { type, register, attributes }: ArgumentPiece,
  promotes: boolean,
): ReturnType<Convention["breakDown"]> {
  const lane = scalarType(type);
  const { length, element, isVector } = typeOf(register);
  const hasHalves = subtarget.has("16-bit-insts");
  if (hasHalves && isVector && element.bits === 16)
    return {
      partType: vector(2, s16),
      placeType: lane.kind === "float" && lane.name === "bfloat" ? s32 : vector(2, s16),
      count: Math.ceil(length / 2),
    };
  const count = length * Math.ceil(element.bits / 32);
  if (element.bits === 1 && !isVector)
    return { partType: element, placeType: promotes ? s32 : element, count };
  const partType = hasHalves && element.bits <= 16 ? s16 : s32;
  return {
    partType,
    placeType: promotes && (attributes.has("signext") || attributes.has("zeroext")) ? s32 : partType,
    count,
  };
}

function convention(
  subtarget: Subtarget,
  registersFor: Convention["registersFor"],
  slotSize?: number,
): Convention {
  return { breakDown: (piece) => breakDown(subtarget, piece, true), registersFor, slotSize };
}

export function argumentConvention(name: string, subtarget: Subtarget): Convention {
  const byUniformity = (scalars: GpuRegister[], vectors: GpuRegister[], slotSize?: number): Convention =>
    convention(subtarget, ({ attributes }) => (attributes.has("inreg") ? scalars : vectors), slotSize);
  if (isChain(name)) return byUniformity(range("sgpr", 0, 104), range("vgpr", 8, 254));
  if (isShader(name)) return byUniformity(range("sgpr", 0, 43), range("vgpr", 0, 135));
  if (name.startsWith("amdgpu_gfx")) {
    // Nothing is widened, so a boolean fits no register.
    const standard = byUniformity(range("sgpr", 4, 29), range("vgpr", 0, 31));
    return {
      breakDown: (piece) => breakDown(subtarget, piece, false),
      registersFor: (piece) => (typeOf(piece.register) === s1 ? [] : standard.registersFor(piece)),
      slotSize: 4,
    };
  }
  return byUniformity([...range("sgpr", 0, 29), ...range("vgpr", 0, 31)], range("vgpr", 0, 31), 4);
}

export function resultConvention(name: string, subtarget: Subtarget): Convention {
  if (isShader(name))
    return convention(subtarget, ({ type }) =>
      scalarType(type).kind === "float" && scalarBits(type) <= 32
        ? range("vgpr", 0, 135)
        : range("sgpr", 0, 43),
    );
  if (!name.startsWith("amdgpu_gfx")) return convention(subtarget, () => range("vgpr", 0, 31));
  return convention(subtarget, ({ attributes }) => (attributes.has("inreg") ? [] : range("vgpr", 0, 135)));
}

/** The name of the mask of registers that a call preserves. */
export function preservedMask(name: string, subtarget: Subtarget): string {
  if (isChain(name)) return "amdgpu_allvgprs";
  return `csr_amdgpu${name.startsWith("amdgpu_gfx") ? "_si_gfx" : ""}${subtarget.has("gfx90a-insts") ? "_gfx90ainsts" : ""}`;
}

/** Under the C convention. Preserved and free registers alternate in runs of eight. */
export function isCalleeSaved({ file, index }: Pick<GpuRegister, "file" | "index">): boolean {
  if (file === "vgpr") return index >= 40 && index % 16 >= 8;
  return file === "sgpr" && (index >= 96 || index === 30 || index === 31 || (index >= 32 && index % 16 < 8));
}
