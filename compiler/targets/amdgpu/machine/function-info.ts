// What AMDGPU keeps for each machine function, and its form in MIR.
import type { StackObject } from "../../../codegen/mir/frame.ts";
import type { MachineFunction } from "../../../codegen/mir/function.ts";
import type { FunctionInfo } from "../../../codegen/mir/machine.ts";
import { registerText, stackObjectText } from "../../../codegen/mir/printer/print-operand.ts";
import { noRegister } from "../../../codegen/mir/registers.ts";
import {
  defaulted,
  Defaulted,
  Flow,
  readFields,
  writeFields,
  type FieldReader,
  type Fields,
} from "../../../codegen/mir/yaml-fields.ts";
import type { IrFunction } from "../../../ir/function.ts";
import { calleeInputs, inputTypes, type Input, type InputPlace } from "../calls/inputs.ts";
import {
  isChain,
  isEntryPoint,
  isShader,
  maxVectorRegisters,
  numbersIn,
  occupancy,
} from "../function-kinds.ts";
import { subtargetOf, type Subtarget } from "../subtarget.ts";
import { classContains, classNamed, physical, register, sgpr, vgpr, type GpuRegister } from "./registers.ts";

// The plain fields, in the runs in which they are written.
const sizes = {
  explicitKernArgSize: 0,
  maxKernArgAlign: 1,
  ldsSize: 0,
  gdsSize: 0,
  dynLDSAlign: 1,
  isEntryFunction: false,
  isChainFunction: false,
  noSignedZerosFPMath: false,
  memoryBound: false,
  waveLimiter: false,
  hasSpilledSGPRs: false,
  hasSpilledVGPRs: false,
  numWaveDispatchSGPRs: 0,
  numWaveDispatchVGPRs: 0,
};
const signature = { bytesInStackArgArea: 0, returnsVoid: true };
const shaderInputs = { psInputAddr: 0, psInputEnable: 0, maxMemoryClusterDWords: 8 };
const limits = { highBitsOf32BitAddress: 0, occupancy: 0 };
const waveModes = {
  hasInitWholeWave: false,
  dynamicVGPRBlockSize: 0,
  scratchReservedForDynamicVGPRs: 0,
  numKernargPreloadSGPRs: 0,
  isWholeWaveFunction: false,
};
const plainFields = { ...sizes, ...signature, ...shaderInputs, ...limits, ...waveModes };

const modeFields = {
  ieee: true,
  "dx10-clamp": true,
  "fp32-input-denormals": true,
  "fp32-output-denormals": true,
  "fp64-fp16-input-denormals": true,
  "fp64-fp16-output-denormals": true,
};

/** Each with the placeholder that it has until a register is chosen, and the class of that register. */
const stackRegisters = {
  scratchRSrcReg: ["private_rsrc_reg", "sgpr_128"],
  frameOffsetReg: ["fp_reg", "sgpr_32"],
  stackPtrOffsetReg: ["sp_reg", "sgpr_32"],
} as const;
const stackKeys = Object.keys(stackRegisters) as (keyof typeof stackRegisters)[];
const listKeys = ["spillPhysVGPRs", "wwmReservedRegs"] as const;
const reservedKeys = ["vgprForAGPRCopy", "sgprForEXECCopy", "longBranchReservedReg"] as const;

function modeOf(fn: IrFunction, subtarget: Subtarget): typeof modeFields {
  const text = (name: string): string | undefined => fn.attributes.getString(name);
  const isOn = (name: string, byDefault: boolean): boolean =>
    text(name) === undefined || subtarget.has("gfx12-insts") ? byDefault : text(name) === "true";
  const keeps = (mode = "ieee"): boolean[] =>
    [0, -1].map((index) => mode.split(",").at(index) !== "preserve-sign");
  const [wideOutput, wideInput] = keeps(text("denormal-fp-math"));
  const [output, input] = keeps(text("denormal-fp-math-f32") ?? text("denormal-fp-math"));
  return {
    ieee: isOn("amdgpu-ieee", !isShader(fn.callingConvention)),
    "dx10-clamp": isOn("amdgpu-dx10-clamp", true),
    "fp32-input-denormals": input,
    "fp32-output-denormals": output,
    "fp64-fp16-input-denormals": wideInput,
    "fp64-fp16-output-denormals": wideOutput,
  };
}

function registerIn(field: FieldReader, className: string): GpuRegister {
  const found = physical(field.register());
  return classContains(classNamed(className), found)
    ? found
    : field.fail("incorrect register class for field", field.string().length);
}

function readPlace(field: FieldReader, input: Input): InputPlace {
  const className = input.startsWith("workItem")
    ? "vgpr_32"
    : `${inputTypes[input].bits === 64 ? "sreg" : "sgpr"}_${inputTypes[input].bits}`;
  const [place, offset] = [field.field("reg"), field.field("offset")];
  if (!place && input === "firstKernArgPreloadReg")
    field.fail("firstKernArgPreloadReg must be a register, not a stack location");
  if (!place && !offset) field.required("reg' or 'offset");
  return {
    register: place && registerIn(place, className),
    offset: offset?.number(),
    mask: field.field("mask")?.number(),
  };
}

export class GpuFunctionInfo implements FunctionInfo {
  readonly subtarget: Subtarget;
  values = { ...plainFields };
  mode: typeof modeFields;
  scratchRSrcReg = register("private_rsrc_reg");
  frameOffsetReg = register("fp_reg");
  stackPtrOffsetReg = register("sp_reg");
  readonly inputs = new Map<Input, InputPlace>();
  /** The vector registers whose lanes hold the scalar registers that the function must preserve. */
  spillPhysVGPRs: GpuRegister[] = [];
  /** The vector registers that are written in inactive lanes too. */
  wwmReservedRegs: GpuRegister[] = [];
  scavengeFI: StackObject | undefined = undefined;
  vgprForAGPRCopy: GpuRegister | undefined = undefined;
  sgprForEXECCopy: GpuRegister | undefined = undefined;
  longBranchReservedReg: GpuRegister | undefined = undefined;
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    const { ir } = fn;
    const convention = ir.callingConvention;
    const isSet = (name: string): boolean => ir.attributes.getString(name) === "true";
    const number = (name: string, byDefault = 0): number => numbersIn(ir, name)?.[0] ?? byDefault;
    this.fn = fn;
    this.subtarget = subtargetOf(ir);
    this.mode = modeOf(ir, this.subtarget);
    Object.assign(this.values, {
      maxKernArgAlign: isEntryPoint(convention) ? (this.subtarget.isHsa ? 8 : 4) : 1,
      ldsSize: number("amdgpu-lds-size"),
      gdsSize: number("amdgpu-gds-size"),
      isEntryFunction: isEntryPoint(convention),
      isChainFunction: isChain(convention),
      noSignedZerosFPMath: isSet("no-signed-zeros-fp-math"),
      memoryBound: isSet("amdgpu-memory-bound"),
      waveLimiter: isSet("amdgpu-wave-limiter"),
      psInputAddr: convention === "amdgpu_ps" ? number("InitialPSInputAddr") : 0,
      maxMemoryClusterDWords: number("amdgpu-max-memory-cluster-dwords", 8),
      highBitsOf32BitAddress: number("amdgpu-32bit-address-high-bits"),
      occupancy: occupancy(ir, number("amdgpu-lds-size")),
      dynamicVGPRBlockSize: number("amdgpu-dynamic-vgpr-block-size"),
      isWholeWaveFunction: convention === "amdgpu_gfx_whole_wave",
    });
    if (!isEntryPoint(convention)) this.useCalleeRegisters(convention);
    if (this.subtarget.has("mai-insts") && !this.subtarget.has("gfx90a-insts"))
      this.vgprForAGPRCopy = vgpr(maxVectorRegisters(ir) - 1);
  }

  private useCalleeRegisters(convention: string): void {
    this.stackPtrOffsetReg = sgpr(32);
    if (!isChain(convention)) this.frameOffsetReg = sgpr(33);
    if (!isChain(convention) && !convention.startsWith("amdgpu_gfx")) {
      this.inputs.set("privateSegmentBuffer", { register: sgpr(0, 4) });
      for (const [input, place] of calleeInputs) this.inputs.set(input, place);
    }
    if (this.subtarget.usesFlatScratch && !isChain(convention)) return;
    this.scratchRSrcReg = sgpr(isChain(convention) ? 48 : 0, 4);
    this.inputs.set("privateSegmentBuffer", { register: this.scratchRSrcReg });
  }

  read(fields: FieldReader): void {
    for (const key of ["maxKernArgAlign", "dynLDSAlign"]) fields.field(key)?.alignment();
    this.values = readFields(fields, plainFields);
    this.values.occupancy ||= occupancy(this.fn.ir, this.values.ldsSize);
    this.mode = readFields(fields.field("mode"), modeFields);
    this.scavengeFI = fields.field("scavengeFI")?.stackObject();
    for (const key of reservedKeys) {
      const field = fields.field(key);
      if (field?.string()) this[key] = physical(field.register());
    }
    for (const key of stackKeys) {
      const [placeholder, className] = stackRegisters[key];
      const field = fields.field(key);
      this[key] =
        !field || field.string() === `$${placeholder}` ? register(placeholder) : registerIn(field, className);
    }
    for (const key of listKeys)
      this[key] =
        fields
          .field(key)
          ?.items()
          .map((item) => physical(item.register())) ?? [];
    const places = fields.field("argumentInfo");
    for (const input of Object.keys(inputTypes) as Input[]) {
      const field = places?.field(input);
      if (field) this.inputs.set(input, readPlace(field, input));
    }
  }

  private inputFields(): Fields | undefined {
    const entries = (Object.keys(inputTypes) as Input[]).flatMap((input) => {
      const place = this.inputs.get(input);
      return place
        ? [
            [
              input,
              new Flow({
                reg: place.register && registerText(place.register),
                offset: place.offset,
                mask: place.mask,
              }),
            ] as const,
          ]
        : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  write(): Fields {
    const { values, mode } = this;
    const each = <Key extends string>(keys: readonly Key[], write: (key: Key) => Fields[string]): Fields =>
      Object.fromEntries(keys.map((key) => [key, write(key)]));
    return {
      ...writeFields(values, sizes),
      maxKernArgAlign: values.maxKernArgAlign,
      ...each(stackKeys, (key) => defaulted(registerText(this[key]), `$${stackRegisters[key][0]}`)),
      ...writeFields(values, signature),
      argumentInfo: this.inputFields(),
      ...writeFields(values, shaderInputs),
      mode: new Defaulted(writeFields(mode, modeFields), Object.values(mode).every(Boolean)),
      ...writeFields(values, limits),
      ...each(listKeys, (key) => (this[key].length > 0 ? this[key].map(registerText) : undefined)),
      scavengeFI: this.scavengeFI && stackObjectText(this.scavengeFI, this.fn),
      ...each(reservedKeys, (key) =>
        defaulted(this[key] && this[key] !== noRegister ? registerText(this[key]) : "", ""),
      ),
      ...writeFields(values, waveModes),
    };
  }
}

export function infoOf(fn: MachineFunction): GpuFunctionInfo {
  return fn.info as GpuFunctionInfo;
}

/** The part of the exec register that has a bit for each of the function's lanes. */
export function execFor(fn: MachineFunction): GpuRegister {
  return register(infoOf(fn).subtarget.wavefrontSize === 64 ? "exec" : "exec_lo");
}
