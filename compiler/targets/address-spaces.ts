// What each target says about its address spaces. Space 0 is the flat one, which overlaps the others.
import type { DataLayout } from "../ir/data-layout.ts";
import type { IrFunction } from "../ir/function.ts";
import type { Value } from "../ir/value.ts";
import type { TargetInfo } from "./target-info.ts";

export const flatSpace = 0;

/** The numbers that NVPTX and AMDGPU have in common. */
const gpuSpaces = { global: 1, shared: 3, constant: 4, private: 5 } as const;

export interface AddressSpaceRules {
  hasFlatSpace(fn: IrFunction): boolean;
  /** The space that a flat pointer is known to be in, from where it comes. */
  assumedSpace(pointer: Value): number | undefined;
  /** Whether a cast between the two keeps a pointer's bits. */
  isNoOpCast(from: number, to: number, layout: DataLayout): boolean;
  /** Whether a volatile load or store stays volatile in a specific space. */
  readonly keepsVolatile: boolean;
  /** By intrinsic, the space that it tests a flat pointer for. */
  readonly spaceTests: Readonly<Record<string, number | undefined>>;
  /** The space of a pointer that fails all of those tests. */
  readonly remainingSpace?: number;
  /** The answer of a test, for a pointer that is in the given space. */
  answerTest(tested: number, actual: number): boolean | undefined;
  /** By intrinsic, the spaces that its first argument may be in instead. */
  readonly intrinsicSpaces?: Readonly<Record<string, ((space: number) => boolean) | undefined>>;
}

const neutral: AddressSpaceRules = {
  hasFlatSpace: () => false,
  assumedSpace: () => undefined,
  isNoOpCast: () => false,
  keepsVolatile: false,
  spaceTests: {},
  answerTest: (tested, actual) => tested === actual,
};

const nvptxSpaces = { sharedCluster: 7, parameter: 101 };

const nvptx: AddressSpaceRules = {
  ...neutral,
  hasFlatSpace: () => true,
  assumedSpace(pointer) {
    if (pointer.kind === "alloca") return gpuSpaces.private;
    if (pointer.kind !== "argument") return undefined;
    const { callingConvention, parent: module } = pointer.parent;
    if (callingConvention !== "ptx_kernel")
      return pointer.attributes.has("byval") ? gpuSpaces.private : undefined;
    return pointer.attributes.has("byval") || module.triple.includes("nvcl") ? undefined : gpuSpaces.global;
  },
  keepsVolatile: true,
  spaceTests: {
    "llvm.nvvm.isspacep.global": gpuSpaces.global,
    "llvm.nvvm.isspacep.shared": gpuSpaces.shared,
    "llvm.nvvm.isspacep.const": gpuSpaces.constant,
    "llvm.nvvm.isspacep.local": gpuSpaces.private,
    "llvm.nvvm.isspacep.shared.cluster": nvptxSpaces.sharedCluster,
  },
  answerTest(tested, actual) {
    // A block's shared memory is part of its cluster's.
    if (
      actual === nvptxSpaces.parameter ||
      (tested === gpuSpaces.shared && actual === nvptxSpaces.sharedCluster)
    )
      return undefined;
    return tested === actual || (tested === nvptxSpaces.sharedCluster && actual === gpuSpaces.shared);
  },
  intrinsicSpaces: {
    "llvm.nvvm.prefetch.tensormap": (space) =>
      space === gpuSpaces.constant || space === nvptxSpaces.parameter,
  },
};

const lastAmdgpuSpace = 9;
const isAmdgpuGlobal = (space: number): boolean =>
  space === gpuSpaces.global || space === gpuSpaces.constant || space > lastAmdgpuSpace;

const amdgpu: AddressSpaceRules = {
  ...neutral,
  hasFlatSpace: (fn) => !/^amdgpu_(vs|ls|hs|es|gs|ps|cs|gfx)/.test(fn.callingConvention),
  // The host fills in kernel arguments and constant memory, and it can name only global memory.
  assumedSpace(pointer) {
    const fromHost =
      pointer.kind === "argument"
        ? pointer.type.kind === "pointer" &&
          pointer.parent.callingConvention.endsWith("_kernel") &&
          !pointer.attributes.has("byref")
        : pointer.kind === "load" && pointer.pointer.type === pointer.context.pointer(gpuSpaces.constant);
    return fromHost ? gpuSpaces.global : undefined;
  },
  isNoOpCast: (from, to) => [from, to].every((space) => space === flatSpace || isAmdgpuGlobal(space)),
  spaceTests: { "llvm.amdgcn.is.shared": gpuSpaces.shared, "llvm.amdgcn.is.private": gpuSpaces.private },
  remainingSpace: gpuSpaces.global,
  intrinsicSpaces: {
    "llvm.amdgcn.flat.atomic.fmax.num": isAmdgpuGlobal,
    "llvm.amdgcn.flat.atomic.fmin.num": isAmdgpuGlobal,
    "llvm.amdgcn.load.to.lds": () => true,
    "llvm.amdgcn.make.buffer.rsrc": () => true,
  },
};

/** Spaces from here on are segments and pointers of other widths. */
const firstSpecialX86Space = 256;

const x86: AddressSpaceRules = {
  ...neutral,
  isNoOpCast: (from, to, layout) =>
    Math.max(from, to) < firstSpecialX86Space && layout.pointerBits(from) === layout.pointerBits(to),
};

export function addressSpaceRules(target: TargetInfo): AddressSpaceRules {
  return target.isNvptx
    ? nvptx
    : target.triple.architecture === "amdgcn"
      ? amdgpu
      : target.isX86
        ? x86
        : neutral;
}
