// The addresses of globals, casts between address spaces, and the values that a wave starts with.
import {
  laneWise,
  type LaneRule,
  type Rule,
  type Rules,
} from "../../../../codegen/global-isel/legalise/legaliser.ts";
import { compare } from "../../../../codegen/global-isel/legalise/wide-arithmetic.ts";
import { bitsOf, boolean, type Word, type Words } from "../../../../codegen/global-isel/legalise/words.ts";
import { s64 } from "../../../../codegen/mir/low-level-type.ts";
import { MemoryFlag } from "../../../../codegen/mir/operands.ts";
import { typeOf } from "../../../../codegen/mir/registers.ts";
import { unsupported } from "../../../../codegen/mir/unsupported.ts";
import type { GlobalValue } from "../../../../ir/globals.ts";
import { readInput } from "../../calls/input-values.ts";
import { inputTypes, type Input } from "../../calls/inputs.ts";
import { infoOf } from "../../machine/function-info.ts";
import { classNamed, register } from "../../machine/registers.ts";
import { AddressSpace } from "../../subtarget.ts";

/** The high word of the flat addresses that stand for local or private ones. */
function aperture(w: Words, addressSpace: number | undefined): Word {
  const { builder } = w;
  if (addressSpace !== AddressSpace.local && addressSpace !== AddressSpace.private)
    throw unsupported(`a cast to or from address space ${addressSpace}`, builder);
  const base = builder.fn.newRegister(classNamed("sreg_64"));
  builder.emit(
    "S_MOV_B64",
    [base],
    [register(addressSpace === AddressSpace.local ? "src_shared_base" : "src_private_base")],
  );
  return w.split(builder.copyOf(s64, base))[1];
}

/** The null pointer of local and private memory is -1. */
const castAddress: LaneRule = (w, [source], bits, instruction) => {
  const [to, from] = [0, 1].map((index) => typeOf(instruction.register(index)).addressSpace);
  if (source.bits === 64 && bits === 64) return source;
  if (to !== AddressSpace.flat && from !== AddressSpace.flat)
    throw unsupported(`a cast from address space ${from} to ${to}`, instruction);
  const high = aperture(w, to === AddressSpace.flat ? from : to);
  const [low] = source.words;
  if (bits === 32)
    return bitsOf([w.select(compare(w, "eq", source.words, w.constant(64, 0).words), -1, low)]);
  const isObject = instruction.virtual(1).definition?.opcode === "G_FRAME_INDEX";
  return isObject
    ? bitsOf([low, high])
    : w.choose(w.compare("eq", low, -1), w.constant(64, 0), bitsOf([low, high]));
};

function globalAddress(w: Words, global: GlobalValue, offset: bigint): Word {
  const { builder } = w;
  const type = inputTypes.kernargSegmentPtr;
  if (global.addressSpace > AddressSpace.global && global.addressSpace !== AddressSpace.constant)
    throw unsupported(`a global in address space ${global.addressSpace}`, builder);
  const relocation = global.isDsoLocal ? "rel32" : "gotprel32";
  const near = builder.fn.newRegister(classNamed("sreg_64"));
  builder.emit(
    "SI_PC_ADD_REL_OFFSET",
    [near],
    ["lo", "hi"].map((half) => ({
      kind: "global",
      global,
      offset: 0n,
      targetFlags: `amdgpu-${relocation}-${half}`,
    })),
  );
  const flags = MemoryFlag.load | MemoryFlag.dereferenceable | MemoryFlag.invariant;
  const entry = {
    flags,
    type,
    base: { kind: "pseudo", name: "got" },
    offset: 0,
    baseAlign: 8,
    addressSpace: AddressSpace.constant,
  } as const;
  const address = global.isDsoLocal
    ? builder.copyOf(type, near)
    : builder.load(type, builder.copyOf(type, near), entry);
  return w.op("PTR_ADD", address, builder.constant(s64, offset));
}

const inputsByIntrinsic: Readonly<Record<string, Input>> = {
  "workitem.id.x": "workItemIDX",
  "workitem.id.y": "workItemIDY",
  "workitem.id.z": "workItemIDZ",
  "workgroup.id.x": "workGroupIDX",
  "workgroup.id.y": "workGroupIDY",
  "workgroup.id.z": "workGroupIDZ",
  "dispatch.ptr": "dispatchPtr",
  "dispatch.id": "dispatchID",
  "queue.ptr": "queuePtr",
  "implicitarg.ptr": "implicitArgPtr",
  "kernarg.segment.ptr": "kernargSegmentPtr",
};

const readRule =
  (input: Input): Rule =>
  (legaliser, instruction) => {
    const { builder, fn } = legaliser;
    // An id is left out when the work-group has no extent along its axis.
    const isZero = input.startsWith("workItem") && !infoOf(fn).inputs.has(input);
    legaliser.defineWhole(instruction.register(0), isZero ? legaliser.w.word(0) : readInput(builder, input));
  };

export const addressRules: Rules = {
  ...Object.fromEntries(
    Object.entries(inputsByIntrinsic).map(([name, input]) => [`llvm.amdgcn.${name}`, readRule(input)]),
  ),
  G_ADDRSPACE_CAST: laneWise(castAddress),
  "llvm.amdgcn.is.shared": laneWise((w, [{ words }]) =>
    boolean(w.compare("eq", words[1], aperture(w, AddressSpace.local))),
  ),
  "llvm.amdgcn.is.private": laneWise((w, [{ words }]) =>
    boolean(w.compare("eq", words[1], aperture(w, AddressSpace.private))),
  ),
  "llvm.amdgcn.wavefrontsize": laneWise((w) => w.constant(32, infoOf(w.builder.fn).subtarget.wavefrontSize)),
  "llvm.amdgcn.groupstaticsize": laneWise((w) => w.constant(32, infoOf(w.builder.fn).values.ldsSize)),
};

export function globalRule(localAddresses: ReadonlyMap<GlobalValue, number>): Rule {
  return laneWise((w, _, bits, instruction) => {
    const { global, offset } = instruction.operand(1, "global");
    const local = localAddresses.get(global);
    return local === undefined
      ? bitsOf(w.split(globalAddress(w, global, offset)))
      : w.constant(bits, BigInt(local) + offset);
  });
}
