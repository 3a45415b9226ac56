import { flag, type OptionTable } from "../../../support/options.ts";

/** The options of `llc` that only this target reads. */
export const amdgpuOptions = {
  "amdgpu-ir-lower-kernel-arguments": flag("AMDGPU: load kernel arguments in IR", { initial: true }),
} satisfies OptionTable;
