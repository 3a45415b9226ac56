// The generic instructions that are one machine instruction.
import { intrinsicName } from "../../../codegen/global-isel/generic-builder.ts";
import type { MachineInstruction } from "../../../codegen/mir/instruction.ts";

export interface Operation {
  readonly vector: string;
  readonly scalar?: string;
  /** The vector instruction takes the operands in the other order. */
  readonly reversed?: boolean;
  /** What the vector instruction takes after them. */
  readonly extra?: number;
}

/** The same instruction for each size of float. `#` stands for the size. */
const floats = (name: string, vector: string, sizes = [16, 32, 64]): [string, Operation][] =>
  sizes.map((bits) => [`${name} ${bits}`, { vector: vector.replace("#", String(bits)) }]);

const conversions = (
  name: string,
  from: string,
  to: string,
  sizes: readonly (readonly [number, number])[],
): [string, Operation][] =>
  sizes.map(([result, source]) => [
    `${name} ${result} ${source}`,
    { vector: `V_CVT_${to}${result}_${from}${source}` },
  ]);

/** By the opcode or intrinsic, the size of the result and, where it differs, that of the first source. */
const operations = new Map<string, Operation>([
  ["G_ADD 32", { scalar: "S_ADD_I32", vector: "V_ADD_U32" }],
  ["G_PTR_ADD 32", { scalar: "S_ADD_I32", vector: "V_ADD_U32" }],
  ["G_SUB 32", { scalar: "S_SUB_I32", vector: "V_SUB_U32" }],
  ["G_MUL 32", { scalar: "S_MUL_I32", vector: "V_MUL_LO_U32" }],
  ["G_UMULH 32", { scalar: "S_MUL_HI_U32", vector: "V_MUL_HI_U32" }],
  ...["AND", "OR", "XOR"].map((name): [string, Operation] => [
    `G_${name} 32`,
    { scalar: `S_${name}_B32`, vector: `V_${name}_B32` },
  ]),
  ...[32, 64].flatMap((bits): [string, Operation][] => [
    [`G_SHL ${bits}`, { scalar: `S_LSHL_B${bits}`, vector: `V_LSHLREV_B${bits}`, reversed: true }],
    [`G_LSHR ${bits}`, { scalar: `S_LSHR_B${bits}`, vector: `V_LSHRREV_B${bits}`, reversed: true }],
    [`G_ASHR ${bits}`, { scalar: `S_ASHR_I${bits}`, vector: `V_ASHRREV_I${bits}`, reversed: true }],
  ]),
  ...["MIN", "MAX"].flatMap((name): [string, Operation][] => [
    [`G_S${name} 32`, { scalar: `S_${name}_I32`, vector: `V_${name}_I32` }],
    [`G_U${name} 32`, { scalar: `S_${name}_U32`, vector: `V_${name}_U32` }],
  ]),
  ["G_CTPOP 32", { scalar: "S_BCNT1_I32_B32", vector: "V_BCNT_U32_B32", extra: 0 }],
  ["G_CTLZ_ZERO_UNDEF 32", { scalar: "S_FLBIT_I32_B32", vector: "V_FFBH_U32" }],
  ["G_CTTZ_ZERO_UNDEF 32", { scalar: "S_FF1_I32_B32", vector: "V_FFBL_B32" }],
  ["G_BITREVERSE 32", { scalar: "S_BREV_B32", vector: "V_BFREV_B32" }],
  ...floats("G_FADD", "V_ADD_F#"),
  ...floats("G_FSUB", "V_SUB_F#", [16, 32]),
  ...floats("G_FMUL", "V_MUL_F#"),
  ...floats("G_FMA", "V_FMA_F#", [32, 64]),
  ["G_FMA 16", { vector: "V_FMA_F16_gfx9" }],
  ...floats("G_FMINNUM_IEEE", "V_MIN_F#"),
  ...floats("G_FMAXNUM_IEEE", "V_MAX_F#"),
  ...floats("G_FFLOOR", "V_FLOOR_F#"),
  ...floats("G_FCEIL", "V_CEIL_F#"),
  ...floats("G_INTRINSIC_TRUNC", "V_TRUNC_F#"),
  ...floats("G_INTRINSIC_ROUNDEVEN", "V_RNDNE_F#"),
  ...floats("G_FLDEXP", "V_LDEXP_F#", [32, 64]),
  ...conversions("G_FPEXT", "F", "F", [
    [32, 16],
    [64, 32],
  ]),
  ...conversions("G_FPTRUNC", "F", "F", [
    [16, 32],
    [32, 64],
  ]),
  ...conversions("G_SITOFP", "I", "F", [
    [32, 32],
    [64, 32],
  ]),
  ...conversions("G_UITOFP", "U", "F", [
    [32, 32],
    [64, 32],
  ]),
  ...conversions("G_FPTOSI", "F", "I", [
    [32, 32],
    [32, 64],
  ]),
  ...conversions("G_FPTOUI", "F", "U", [
    [32, 32],
    [32, 64],
  ]),
  ...["rcp", "rsq", "sqrt", "fract"].flatMap((name) =>
    floats(`llvm.amdgcn.${name}`, `V_${name.toUpperCase()}_F#`),
  ),
  ...["sin", "cos", "log"].flatMap((name) =>
    floats(`llvm.amdgcn.${name}`, `V_${name.toUpperCase()}_F#`, [16, 32]),
  ),
  ...floats("llvm.amdgcn.exp2", "V_EXP_F#", [16, 32]),
  ...floats("llvm.amdgcn.div.fixup", "V_DIV_FIXUP_F#", [32, 64]),
  ...[16, 32, 64].map((bits): [string, Operation] => [
    `llvm.amdgcn.class 1 ${bits}`,
    { vector: `V_CMP_CLASS_F${bits}` },
  ]),
  ["llvm.amdgcn.mbcnt.lo 32", { vector: "V_MBCNT_LO_U32_B32" }],
  ["llvm.amdgcn.mbcnt.hi 32", { vector: "V_MBCNT_HI_U32_B32" }],
  ["llvm.amdgcn.ubfe 32", { vector: "V_BFE_U32" }],
  ["llvm.amdgcn.sbfe 32", { vector: "V_BFE_I32" }],
  ["llvm.amdgcn.perm 32", { vector: "V_PERM_B32" }],
  ["llvm.amdgcn.mul.u24 32", { vector: "V_MUL_U32_U24" }],
  ["llvm.amdgcn.mul.i24 32", { vector: "V_MUL_I32_I24" }],
]);

/** Each reduction over a wave's active lanes: its pseudo-instruction, its step, and the value that changes nothing. */
export const waveReductions = {
  umin: ["WAVE_REDUCE_UMIN_PSEUDO_U32", "S_MIN_U32", -1],
  umax: ["WAVE_REDUCE_UMAX_PSEUDO_U32", "S_MAX_U32", 0],
  min: ["WAVE_REDUCE_MIN_PSEUDO_I32", "S_MIN_I32", 2 ** 31 - 1],
  max: ["WAVE_REDUCE_MAX_PSEUDO_I32", "S_MAX_I32", -(2 ** 31)],
  and: ["WAVE_REDUCE_AND_PSEUDO_B32", "S_AND_B32", -1],
  or: ["WAVE_REDUCE_OR_PSEUDO_B32", "S_OR_B32", 0],
} as const;

const otherIntrinsics = [
  "div.scale",
  "div.fmas",
  "ballot",
  "ds.bpermute",
  "ds.permute",
  "s.barrier",
  "wave.barrier",
  "init.whole.wave",
  ...Object.keys(waveReductions).map((name) => `wave.reduce.${name}`),
];

/** The intrinsics that reach instruction selection as they are. */
export const selectedIntrinsics: readonly string[] = [
  ...new Set([...operations.keys()].filter((key) => key.startsWith("llvm.")).map((key) => key.split(" ")[0])),
  ...otherIntrinsics.map((name) => `llvm.amdgcn.${name}`),
];

export function nameOf(instruction: MachineInstruction): string {
  return intrinsicName(instruction) ?? instruction.opcode;
}

export function operationFor(instruction: MachineInstruction): Operation | undefined {
  const [result, source] = instruction.registerOperands.map(({ register }) =>
    register.kind === "virtual" ? register.type?.bits : undefined,
  );
  const key = `${nameOf(instruction)} ${result}`;
  return operations.get(key) ?? operations.get(`${key} ${source}`);
}
