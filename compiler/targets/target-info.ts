import { isDarwin, parseTriple, type Triple } from "./triple.ts";

export const relocationModels = ["static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"] as const;
export const codeModels = ["tiny", "small", "kernel", "medium", "large"] as const;

/** What the command line says about the target, beyond its triple. */
export interface TargetOptions {
  readonly cpu?: string;
  /** Each with its sign, such as `+avx`. */
  readonly features?: readonly string[];
  readonly relocationModel?: (typeof relocationModels)[number];
  readonly codeModel?: (typeof codeModels)[number];
}

/** LLVM knows these by name only, so its passes treat them as no target at all. */
const withoutBackEnd = /^(unknown|amdil|arc$|csky|dxil|hsail|kalimba|renderscript|shave|spir(64)?$|tce)/;
const sixtyFourBit = /64(?!_32)|^(amdgcn|bpf|s390x|sparcv9|spirv$|ve$)/;

/** What passes may ask about the target. Without one, the answers are LLVM's neutral ones. */
export class TargetInfo {
  readonly triple: Triple;
  readonly options: TargetOptions;

  constructor(triple: string, options: TargetOptions = {}) {
    this.triple = parseTriple(triple);
    this.options = options;
  }

  get isKnown(): boolean {
    return !withoutBackEnd.test(this.triple.architecture);
  }

  get is64Bit(): boolean {
    return sixtyFourBit.test(this.triple.architecture);
  }

  get isX86(): boolean {
    return this.triple.architecture === "i386" || this.triple.architecture === "x86_64";
  }

  get isAArch64(): boolean {
    return this.triple.architecture.startsWith("aarch64");
  }

  get isNvptx(): boolean {
    return this.triple.architecture.startsWith("nvptx");
  }

  get isAmdgpu(): boolean {
    return this.triple.architecture === "amdgcn" || this.triple.architecture === "r600";
  }

  private get isPositionIndependent(): boolean {
    const { architecture, system } = this.triple;
    const desktop = isDarwin(this.triple) || system === "windows";
    if (this.isAmdgpu || (this.isAArch64 && desktop) || (architecture === "x86_64" && isDarwin(this.triple)))
      return true;
    if (this.options.relocationModel) return this.options.relocationModel === "pic";
    return (architecture === "x86_64" && desktop) || /^(powerpc64$|bpf|spirv)/.test(architecture);
  }

  private get codeModel(): TargetOptions["codeModel"] {
    const mediumByDefault =
      /^(powerpc64|loongarch64)/.test(this.triple.architecture) && this.triple.system !== "aix";
    return this.options.codeModel ?? (mediumByDefault ? "medium" : "small");
  }

  /** Under ARM's position-independent models, read-only data cannot hold an address. */
  get allowsAddressesInTables(): boolean {
    return !/r[ow]pi/.test(this.options.relocationModel ?? "");
  }

  /** Whether a table of pointers is better held as 32-bit offsets from the table itself. */
  get buildsRelativeLookupTables(): boolean {
    // PTX has no way to write a global that refers to itself.
    if (!this.isKnown || this.isNvptx) return false;
    if (this.triple.environment.endsWith("x32") || (this.isAArch64 && isDarwin(this.triple))) return false;
    const offsetsFit = this.codeModel !== "medium" && this.codeModel !== "large";
    return this.is64Bit && this.isPositionIndependent && offsetsFit;
  }
}
