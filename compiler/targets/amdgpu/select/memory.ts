import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";
import type { OperandLike } from "../../../codegen/mir/operands.ts";
import { typeOf, type Register, type VirtualRegister } from "../../../codegen/mir/registers.ts";
import { isVector, wordsOf } from "../machine/classes.ts";
import { infoOf } from "../machine/function-info.ts";
import { findOpcode } from "../machine/opcodes.ts";
import { AddressSpace } from "../subtarget.ts";
import { cannotSelect } from "./arithmetic.ts";
import type { Selection, Selections, Selector } from "./selector.ts";

/** The bits of a memory instruction's cache policy. For an atomic, `glc` asks for the old value. */
export const CachePolicy = { glc: 1, slc: 2 } as const;

export const maxBufferOffset = 4095;

/** How one access is spelt in each family of instructions. */
interface Spelling {
  readonly memory: string;
  readonly local: string;
}

function emitPrivate(
  selector: Selector,
  name: string,
  defs: Register[],
  data: Register[],
  address: VirtualRegister,
): MachineInstruction {
  const [base, offset] = selector.splitOffset(address, 0, maxBufferOffset);
  const place: OperandLike = base.definition?.opcode === "G_FRAME_INDEX" ? base.definition.operands[1] : base;
  return selector.emit(`BUFFER_${name}_OFFEN`, defs, [
    ...data,
    place,
    infoOf(selector.fn).scratchRSrcReg,
    0,
    offset,
    0,
    0,
  ]);
}

/** An instruction that is older than gfx9 has a second form, which does not read m0. */
const localOpcode = (name: string): string => (findOpcode(`${name}_gfx9`) ? `${name}_gfx9` : name);

function emitAccess(
  selector: Selector,
  access: MachineInstruction,
  spelling: Spelling,
  address: VirtualRegister,
  data: Register[],
): void {
  const defs = access.defCount > 0 ? [access.register(0)] : [];
  const space = typeOf(address).addressSpace;
  const isAtomic = spelling.memory.startsWith("ATOMIC");
  const opcode =
    space === AddressSpace.local
      ? localOpcode(`DS_${spelling.local}`)
      : `${space === AddressSpace.flat ? "FLAT" : "GLOBAL"}_${spelling.memory}`;
  const lacksBuffer = isAtomic || infoOf(selector.fn).subtarget.usesFlatScratch;
  if (!findOpcode(opcode) || (lacksBuffer && space === AddressSpace.private)) throw cannotSelect(access);
  let selected: MachineInstruction;
  if (space === AddressSpace.private) selected = emitPrivate(selector, spelling.memory, defs, data, address);
  else {
    // The hardware chooses a flat address's memory before it adds the offset.
    const [least, most] =
      space === AddressSpace.local ? [0, 0xffff] : space === AddressSpace.flat ? [0, 0] : [-4096, 4095];
    const [base, offset] = selector.splitOffset(address, least, most);
    selected = selector.emit(opcode, defs, [
      base,
      ...data,
      offset,
      isAtomic && space !== AddressSpace.local ? CachePolicy.glc : 0,
    ]);
  }
  selected.memory = access.memory;
}

const dwords = (bits: number): string => (bits === 32 ? "DWORD" : `DWORDX${bits / 32}`);

const load: Selection = (selector, access) => {
  const [result, address] = [access.virtual(0), access.virtual(1)];
  const bits = access.memory[0].type?.bits ?? 32;
  if (!isVector(result)) {
    const split = selector.splitOffset(address, 0, 0xfffff);
    const [base, offset] = split[1] % 4 === 0 ? split : [address, 0];
    // With XNACK a load may be replayed, so it must not overwrite its own address.
    selector.emit(`S_LOAD_${dwords(bits)}_IMM${bits > 32 ? "_ec" : ""}`, [result], [base, offset, 0]).memory =
      access.memory;
  } else if (bits >= 32)
    emitAccess(selector, access, { memory: `LOAD_${dwords(bits)}`, local: `READ_B${bits}` }, address, []);
  else
    emitAccess(
      selector,
      access,
      { memory: bits === 8 ? "LOAD_UBYTE" : "LOAD_USHORT", local: `READ_U${bits}` },
      address,
      [],
    );
};

const store: Selection = (selector, access) => {
  const bits = access.memory[0].type?.bits ?? 32;
  const memory = `STORE_${bits === 8 ? "BYTE" : bits === 16 ? "SHORT" : dwords(bits)}`;
  emitAccess(selector, access, { memory, local: `WRITE_B${bits}` }, access.virtual(1), [access.register(0)]);
};

/** `#` stands for the size. */
const atomics: Readonly<Record<string, readonly [memory: string, local: string]>> = {
  G_ATOMICRMW_XCHG: ["SWAP", "WRXCHG_RTN_B#"],
  G_ATOMICRMW_ADD: ["ADD", "ADD_RTN_U#"],
  G_ATOMICRMW_SUB: ["SUB", "SUB_RTN_U#"],
  G_ATOMICRMW_AND: ["AND", "AND_RTN_B#"],
  G_ATOMICRMW_OR: ["OR", "OR_RTN_B#"],
  G_ATOMICRMW_XOR: ["XOR", "XOR_RTN_B#"],
  G_ATOMICRMW_MIN: ["SMIN", "MIN_RTN_I#"],
  G_ATOMICRMW_MAX: ["SMAX", "MAX_RTN_I#"],
  G_ATOMICRMW_UMIN: ["UMIN", "MIN_RTN_U#"],
  G_ATOMICRMW_UMAX: ["UMAX", "MAX_RTN_U#"],
  G_ATOMICRMW_UINC_WRAP: ["INC", "INC_RTN_U#"],
  G_ATOMICRMW_UDEC_WRAP: ["DEC", "DEC_RTN_U#"],
  G_ATOMICRMW_FADD: ["ADD_F#", "ADD_RTN_F#"],
  G_ATOMICRMW_FMIN: ["MIN_F#", "MIN_RTN_F#"],
  G_ATOMICRMW_FMAX: ["MAX_F#", "MAX_RTN_F#"],
  G_ATOMIC_CMPXCHG: ["CMPSWAP", "CMPST_RTN_B#"],
};

const pairSum = ["PK_ADD_F16", "PK_ADD_RTN_F16"];

const atomic: Selection = (selector, access) => {
  const address = access.virtual(1);
  const { bits = 0, isVector: isPair } = access.memory[0].type ?? {};
  if (bits !== 32 && bits !== 64) throw cannotSelect(access);
  const addsPairs = isPair && access.opcode === "G_ATOMICRMW_FADD";
  // Where pairs of bfloat can be added too, the type does not say which these are.
  if (addsPairs && infoOf(selector.fn).subtarget.has("atomic-global-pk-add-bf16-inst"))
    throw cannotSelect(access);
  const [memory, local] = addsPairs ? pairSum : atomics[access.opcode];
  const sized = (name: string): string => name.replace("#", String(bits));
  const suffix = bits === 64 && !memory.includes("#") ? "_X2" : "";
  let data = access.registerOperands.slice(2).map(({ register }) => register);
  if (data.length === 2 && typeOf(address).addressSpace !== AddressSpace.local) {
    const pair = selector.vector(2 * wordsOf(data[0]));
    selector.sequence(pair, data.reverse());
    data = [pair];
  }
  emitAccess(
    selector,
    access,
    { memory: `ATOMIC_${sized(memory)}${suffix}_RTN`, local: sized(local) },
    address,
    data,
  );
};

export const memorySelections: Selections = {
  G_LOAD: load,
  G_STORE: store,
  ...Object.fromEntries(Object.keys(atomics).map((opcode) => [opcode, atomic])),
  G_FENCE: (selector, fence) => void selector.emit("ATOMIC_FENCE", [], fence.operands),
  G_FRAME_INDEX: (selector, address) =>
    void selector.emit("V_MOV_B32_e32", [address.register(0)], [address.operands[1]]),
  // The stack pointer counts the bytes of all the lanes.
  G_AMDGPU_WAVE_ADDRESS(selector, address) {
    const shift = Math.log2(infoOf(selector.fn).subtarget.wavefrontSize);
    if (isVector(address.register(0)))
      selector.fill("V_LSHRREV_B32_e64", [address.register(0)], [shift, address.register(1)]);
    else selector.emit("S_LSHR_B32", [address.register(0)], [address.register(1), shift]);
  },
};
