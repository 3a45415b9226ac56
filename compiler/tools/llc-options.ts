import { flag, oneOf, parseUnsigned, single, type Option, type OptionTable } from "../../support/options.ts";
import { amdgpuOptions } from "../targets/amdgpu/options.ts";
import { nvptxOptions } from "../targets/nvptx/options.ts";
import { moduleOptions, passList } from "./module-options.ts";

const passName = (help: string): Option<string> => single(help, String, "", { valueName: "pass" });
const denormalMode = (what: string): Option<string | undefined> =>
  single(
    `What ${what} operations do with subnormal numbers`,
    oneOf("ieee", "preserve-sign", "positive-zero", "dynamic"),
    undefined,
    { valueName: "mode" },
  );

/** Options that tune what the code generator never does, or that it always satisfies. */
const withoutEffect = {
  "disable-post-ra": flag("Accepted: nothing is scheduled after register allocation", { hidden: true }),
  "enable-tail-merge": flag("Accepted: tails are never merged", { hidden: true }),
  "tail-dup-size": single("Accepted: tails are never duplicated", parseUnsigned, 0, { hidden: true }),
  "fast-isel": flag("Accepted: neither target has a fast selector", { hidden: true }),
  "enable-unsafe-fp-math": flag("Accepted: as in LLVM 22, only an instruction's own flags count", {
    hidden: true,
  }),
};

export const llcOptions = {
  ...moduleOptions,
  o: single("Write the output to this file, by default the input's name with .s", String, "", {
    valueName: "file",
  }),
  O: single("The optimisation level, 0 to 3", String, "2", { joined: true, valueName: "level" }),
  x: single("The input's language, ir or mir", oneOf("ir", "mir"), undefined, { valueName: "language" }),
  filetype: single("What to write: asm, or null for nothing", oneOf("asm", "obj", "null"), "asm", {
    valueName: "type",
  }),
  "asm-verbose": flag("Write comments in the assembly", { initial: true }),
  "fp-contract": single(
    "Fuse multiplications with additions: fast, on or off",
    oneOf("fast", "on", "off"),
    "on",
    { valueName: "mode" },
  ),
  "enable-no-nans-fp-math": flag("Assume that no value is a NaN"),
  "enable-no-signed-zeros-fp-math": flag("Assume that the sign of a zero does not matter"),
  "denormal-fp-math": denormalMode("floating-point"),
  "denormal-fp-math-f32": denormalMode("float"),
  "frame-pointer": single(
    "When to keep a frame pointer",
    oneOf("all", "non-leaf", "reserved", "none"),
    undefined,
    { valueName: "policy" },
  ),
  "trap-unreachable": flag("Trap where the IR says unreachable"),
  "no-trap-after-noreturn": flag("With -trap-unreachable, not after a call that never returns"),
  "disable-cgp": flag("Skip the preparation of IR for selection"),
  "global-isel": flag("Select instructions with GlobalISel"),
  "global-isel-abort": single("Accepted: a failure to select is always an error", oneOf("0", "1", "2"), "1", {
    hidden: true,
  }),
  "run-pass": passList("Run only these passes, on MIR"),
  passes: passList("The same as -run-pass"),
  "start-before": passName("Start the pipeline with this pass"),
  "start-after": passName("Start the pipeline after this pass"),
  "stop-before": passName("Write MIR instead of running this pass"),
  "stop-after": passName("Write MIR after this pass"),
  "simplify-mir": flag("Leave out of MIR what has its default value"),
  "verify-machineinstrs": flag("Verify the machine IR after each pass"),
  "opt-bisect-limit": single(
    "Run optional passes only this many times",
    (text) => (text === "-1" ? Infinity : parseUnsigned(text)),
    Infinity,
    { valueName: "count" },
  ),
  "time-passes": flag("Report the time that each pass took"),
  ...withoutEffect,
  ...nvptxOptions,
  ...amdgpuOptions,
} satisfies OptionTable;
