import { flag, oneOf, parseUnsigned, repeated, single, type OptionTable } from "../../../support/options.ts";

export const reflectOptions = {
  "nvvm-reflect-enable": flag("NVPTX: answer calls of __nvvm_reflect", { initial: true }),
  "nvvm-reflect-add": repeated("NVPTX: an answer for __nvvm_reflect", (text) => [text], {
    valueName: "name=integer",
  }),
} satisfies OptionTable;

/** The options of `llc` that only this target reads. */
export const nvptxOptions = {
  "nvptx-short-ptr": flag("NVPTX: 32-bit pointers into shared, constant and local memory"),
  "nvptx-fma-level": single(
    "NVPTX: fuse multiplications with additions, unless 0",
    parseUnsigned,
    undefined,
    { valueName: "level" },
  ),
  "nvptx-prec-divf32": single(
    "NVPTX: f32 division is 0 approximate, 1 full-range, 2 IEEE, 3 IEEE and never flushed",
    oneOf("0", "1", "2", "3"),
    undefined,
    { valueName: "level" },
  ),
  "nvptx-prec-sqrtf32": flag("NVPTX: f32 square roots are IEEE, not approximate", { initial: true }),
  "nvptx-rsqrt-approx-opt": flag("NVPTX: turn the reciprocal of an approximate root into rsqrt", {
    initial: true,
  }),
  "nvptx-approx-log2f32": flag("NVPTX: allow lg2.approx for log2"),
  "nvptx-mad-wide-opt": flag("NVPTX: form mad.wide"),
  "nvptx-no-f16-math": flag("NVPTX: compute half values in float"),
  "nvptx-no-f32x2": flag("NVPTX: never pack two floats in a register"),
  "nvptx-force-min-byval-param-align": flag(
    "NVPTX: align byval parameters of device functions to at least 4",
  ),
  "disable-nvptx-load-store-vectorizer": flag("NVPTX: do not merge neighbouring loads and stores"),
  ...reflectOptions,
} satisfies OptionTable;
