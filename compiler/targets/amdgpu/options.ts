import { flag, parseUnsigned, single, type OptionTable } from "../../../support/options.ts";

/** The options of `llc` that only this target reads. */
export const amdgpuOptions = {
  "amdgpu-ir-lower-kernel-arguments": flag("AMDGPU: load kernel arguments in IR", { initial: true }),
  "mem-intrinsic-expand-size": single(
    "AMDGPU: copy blocks of more bytes than this in a loop",
    parseUnsigned,
    1024,
    { valueName: "bytes" },
  ),
} satisfies OptionTable;
