// What one function is compiled for. processors.tsv has each processor's features.
import type { IrFunction } from "../../ir/function.ts";
import { parseTriple } from "../triple.ts";
import { listIn, tables } from "./machine/tables.ts";

export const AddressSpace = {
  flat: 0,
  global: 1,
  region: 2,
  local: 3,
  constant: 4,
  private: 5,
  constant32: 6,
} as const;

export class Subtarget {
  readonly processor: string;
  /** `amdhsa`, `amdpal`, `mesa3d` or `unknown`. */
  readonly system: string;
  /** As they were written, each with its sign. */
  readonly writtenFeatures: readonly string[];
  private readonly features: Set<string>;

  constructor(system: string, processor: string, writtenFeatures: string) {
    this.system = system;
    this.processor = processor || (system === "amdhsa" ? "generic-hsa" : "generic");
    this.features = new Set(listIn(tables.processors, this.processor));
    this.writtenFeatures = writtenFeatures.split(",").filter(Boolean);
    for (const feature of this.writtenFeatures) {
      if (feature.startsWith("+wavefrontsize")) this.features.delete("wavefrontsize32");
      if (feature.startsWith("-")) this.features.delete(feature.slice(1));
      else this.features.add(feature.slice(1));
    }
  }

  has(feature: string): boolean {
    return this.features.has(feature);
  }

  get isHsa(): boolean {
    return this.system === "amdhsa";
  }

  get wavefrontSize(): number {
    return this.has("wavefrontsize32") || (this.has("gfx10-insts") && !this.has("wavefrontsize64")) ? 32 : 64;
  }

  /** Whether the stack is reached with scratch instructions, and not through a buffer descriptor. */
  get usesFlatScratch(): boolean {
    return (
      this.has("architected-flat-scratch") ||
      (this.has("enable-flat-scratch") && this.has("flat-scratch-insts"))
    );
  }

  get localMemorySize(): number {
    return [327680, 163840, 65536].find((size) => this.has(`addressablelocalmemorysize${size}`)) ?? 32768;
  }

  get maxWavesPerUnit(): number {
    return this.has("gfx90a-insts") ? 8 : !this.has("gfx10-insts") ? 10 : this.has("gfx10-3-insts") ? 16 : 20;
  }

  /** How many execution units share a work-group's local memory. */
  get unitsPerGroup(): number {
    return this.has("gfx10-insts") && this.has("cumode") && !this.has("gfx1250-insts") ? 2 : 4;
  }
}

const subtargets = new Map<string, Subtarget>();

export function subtargetOf({ attributes, parent }: IrFunction): Subtarget {
  const [processor, features] = ["target-cpu", "target-features"].map(
    (name) => attributes.getString(name) ?? "",
  );
  const key = `${parent.triple} ${processor} ${features}`;
  let subtarget = subtargets.get(key);
  if (!subtarget)
    subtargets.set(key, (subtarget = new Subtarget(parseTriple(parent.triple).system, processor, features)));
  return subtarget;
}
